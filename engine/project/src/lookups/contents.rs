//! Lookups that give a file's content or a command's output.

use std::process::{Command, Stdio};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::{Kind, Result, Value, utf8};

use super::Call;
use crate::settings::others;
use crate::{paths, program};

pub const SOPS_OPTIONS: &str = "age_key age_key_cmd age_keyfile age_ssh_private_key_cmd \
    age_ssh_private_keyfile aws_access_key_id aws_profile aws_secret_access_key aws_session_token \
    base64 config_path empty_on_not_exist enable_local_keyservice extract gcp_kms_client_type \
    gcp_oauth_access_token input_type keyservice output_type rstrip sops_binary";

pub fn file(call: &Call) -> Result<Vec<Value>> {
    let (left, right) = (call.flag("lstrip", false)?, call.flag("rstrip", true)?);
    call.each(|name| Ok(stripped(&content(call, name)?, left, right)))
}

pub fn unvault(call: &Call) -> Result<Vec<Value>> {
    call.each(|name| Ok(Value::from_bytes(content(call, name)?.to_vec())))
}

fn content(call: &Call, name: &str) -> Result<Arc<[u8]>> {
    call.here.files.read(&call.drawing_on(call.find_file(name)?))
}

fn stripped(bytes: &[u8], left: bool, right: bool) -> Value {
    let bytes = if left { bytes.trim_ascii_start() } else { bytes };
    Value::from_bytes(if right { bytes.trim_ascii_end() } else { bytes }.to_vec())
}

pub fn pipe(call: &Call) -> Result<Vec<Value>> {
    call.terms.iter().map(|term| Ok(stripped(&run(call, term)?, false, true))).collect()
}

pub fn lines(call: &Call) -> Result<Vec<Value>> {
    let mut lines = Vec::new();
    for term in &call.terms {
        lines.extend(utf8::decode(&run(call, term)?).lines().map(Value::from));
    }
    Ok(lines)
}

fn run(call: &Call, script: &Value) -> Result<Vec<u8>> {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(utf8::to_path(&script.to_string())).current_dir(call.here.search.base());
    program::output(command.stderr(Stdio::inherit()))
        .map_err(|error| call.error(format!("could not run `{script}`: {}", error.message)))
}

pub fn sops(call: &Call) -> Result<Vec<Value>> {
    let mut sops = call.here.files.sops.clone();
    sops.program = call.text("sops_binary").unwrap_or(sops.program);
    for (option, variable) in others::SOPS_OPTIONS {
        let Some(mut value) = call.text(option) else { continue };
        if option.ends_with("keyfile") {
            value = paths::expand_here(&value).to_string_lossy().into_owned();
        }
        sops.environment.push((variable.to_string(), value));
    }
    let mut flags = vec![];
    for option in ["config_path", "input_type", "output_type", "extract"] {
        let flag = format!("--{}", option.trim_end_matches("_path").replace('_', "-"));
        flags.extend(call.text(option).into_iter().flat_map(|value| [flag.clone(), value]));
    }
    flags.extend(call.list("keyservice").into_iter().flat_map(|at| ["--keyservice".into(), at]));
    if !call.flag("enable_local_keyservice", true)? {
        flags.push("--enable-local-keyservice=false".into());
    }
    let (encodes, strips) = (call.flag("base64", false)?, call.flag("rstrip", true)?);
    let tolerates = call.flag("empty_on_not_exist", false)?;
    call.each(|name| match call.find_file(name) {
        Err(error) if error.kind == Kind::NotFound && tolerates => Ok("".into()),
        path => {
            let plain = sops.decrypt(&path?, &flags)?;
            let plain = if strips { plain.trim_ascii_end() } else { &plain };
            let bytes = if encodes { BASE64_STANDARD.encode(plain).into() } else { plain.to_vec() };
            Ok(Value::from_bytes(bytes))
        }
    })
}
