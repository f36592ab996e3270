//! The `config` lookup. What converge does not know itself is asked of the user's ansible-core.

use converge_lang::template::LookupCall;
use converge_lang::{Diagnostic, Result, Value};

use super::Call;
use crate::python::CONFIG_LOOKUP;
use crate::settings::DECLARATIONS;

/// Options of connection, become and cache plugins: each one's setting, and the variables that
/// outrank it, highest first.
const PLUGIN_OPTIONS: [(&str, &str, &str); 9] = [
    ("become_exe", "DEFAULT_BECOME_EXE", "ansible_become_exe"),
    ("become_flags", "DEFAULT_BECOME_FLAGS", "ansible_become_flags"),
    ("become_user", "DEFAULT_BECOME_USER", "ansible_become_user"),
    (
        "host_key_checking",
        "HOST_KEY_CHECKING",
        "ansible_ssh_host_key_checking ansible_host_key_checking",
    ),
    ("port", "DEFAULT_REMOTE_PORT", "ansible_ssh_port ansible_port"),
    (
        "private_key_file",
        "DEFAULT_PRIVATE_KEY_FILE",
        "ansible_ssh_private_key_file ansible_private_key_file",
    ),
    ("remote_user", "DEFAULT_REMOTE_USER", "ansible_ssh_user ansible_user"),
    ("timeout", "DEFAULT_TIMEOUT", "ansible_ssh_timeout"),
    ("_uri", "CACHE_PLUGIN_CONNECTION", ""),
];

pub fn config(call: &Call) -> Result<Vec<Value>> {
    if call.given("plugin_type").is_some() != call.given("plugin_name").is_some() {
        let error = call.error("was given only one of them");
        return Err(error.led_by("Both plugin_type and plugin_name are needed"));
    }
    let (shows_origin, mut values) = (call.flag("show_origin", false)?, Vec::new());
    for name in call.identifiers()? {
        match known(call, name)? {
            Some((value, origin)) if shows_origin => values.push(vec![value, origin.into()].into()),
            Some((value, _)) => values.push(value),
            None => values.extend(unknown(call, name)?),
        }
    }
    Ok(values)
}

/// The value, and where it is from.
fn known(call: &Call, name: &str) -> Result<Option<(Value, String)>> {
    let option = PLUGIN_OPTIONS.iter().find(|(option, ..)| *option == name);
    let (setting, variables) = match (call.text("plugin_type").as_deref(), option) {
        (None, _) => (name, ""),
        (Some("connection" | "become" | "cache"), Some((_, setting, variables))) => {
            (*setting, *variables)
        }
        _ => return Ok(None),
    };
    for variable in variables.split_whitespace() {
        if let Some(value) = call.templar.variable(variable)? {
            return Ok(Some((typed(name, value), format!("var: {variable}"))));
        }
    }
    Ok(call.here.settings.by_name(setting).map(|(value, origin)| {
        let value = if setting == "DEFAULT_FORKS" && value.is_null() { 5.into() } else { value };
        (value, origin.to_owned())
    }))
}

/// An INI inventory's variables may be text.
fn typed(option: &str, value: Value) -> Value {
    match option {
        "port" | "timeout" => value.to_whole_number().map_or(value, Value::Int),
        "host_key_checking" => value.to_flag().map_or(value, Value::Bool),
        _ => value,
    }
}

fn unknown(call: &Call, name: &str) -> Result<Vec<Value>> {
    let missing = call.error(format!("knows no setting `{name}`"));
    let missing = missing.suggest(name, DECLARATIONS.iter().map(|setting| setting.name));
    if call.here.python().has_core() {
        return ask_core(call, name, missing);
    }
    let missing = missing.hint("with ansible-core installed, it knows all of Ansible's");
    match call.text("on_missing").as_deref() {
        Some("skip") => {}
        Some("warn") => call.warn(missing),
        _ => return Err(missing),
    }
    Ok(Vec::new())
}

fn ask_core(call: &Call, name: &str, missing: Diagnostic) -> Result<Vec<Value>> {
    let (terms, options) = (vec![name.into()], call.options.clone());
    let question = LookupCall { name: CONFIG_LOOKUP.into(), terms, options, from_loop: false };
    call.here.with_python(&question, call.templar, missing)
}
