//! The key of a host for which `ssh_known_hosts.present` is given none.

use base64::prelude::*;
use converge_contract::{Failure, Result};
use converge_host::read::Probe;
use converge_host::{Command, Output};
use converge_lang::Value;

use super::Work;
use crate::render::shared;

/// Whether the file has a key for the host, with the `fingerprint` if there is one.
pub fn is_known(work: &Work, host: &str, path: &str) -> Result<bool> {
    let output = work.read(Probe(Command::new(["ssh-keygen", "-F", host, "-f", path])))?;
    Ok(fitting(work, &output).is_some())
}

/// The kind and the key that the host shows.
pub fn scan(work: &Work, kind: &str) -> Result<String> {
    let (step, name) = (work.step, &work.step.name);
    let command = Command::new(["ssh-keyscan", "-t", kind])
        .option("-p", step.number("port")?)
        .option("-T", step.number("timeout")?);
    let output = work.ask(command.args(["--", name]), &work.manner(None))?;
    fitting(work, &output).ok_or_else(|| match output.stdout.is_empty() {
        true => Failure::new(format!("Unable to receive remote host keys for {name}")),
        false => Failure::new(format!("The key of {name} does not have that fingerprint")),
    })
}

/// Of lines as in `known_hosts`, the first key that the step accepts.
fn fitting(work: &Work, output: &Output) -> Option<String> {
    let hash = work.step.text("fingerprint_hash_type").unwrap_or("sha256".into());
    let wanted = work.step.text("fingerprint").map(|text| text.replace(':', "").to_lowercase());
    let sum = |key: &str| {
        let bytes = Value::Bytes(BASE64_STANDARD.decode(key).ok()?.into());
        Some(shared("hash", bytes, vec![(&hash).into()]).ok()?.to_string())
    };
    output.stdout_text().lines().filter(|line| !line.starts_with(['#', '@'])).find_map(|line| {
        let [_, kind, key, ..] = Vec::from_iter(line.split(' '))[..] else { return None };
        (wanted.is_none() || sum(key) == wanted).then(|| format!("{kind} {key}"))
    })
}
