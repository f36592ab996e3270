//! Lookups of what is already known: variables, hosts, settings and the environment.

use converge_lang::regex::{Flags, Regex};
use converge_lang::{Diagnostic, Kind, Result, Value, utf8};

use super::Call;
use crate::Inventory;
use crate::settings::DECLARATIONS;

pub fn env(call: &Call) -> Result<Vec<Value>> {
    call.each(|term| {
        let value = std::env::var_os(term.split_whitespace().next().unwrap_or_default());
        let value = value.map(|value| Value::from(utf8::from_path(value)));
        Ok(value.or_else(|| call.options.get("default").cloned()).unwrap_or_else(|| "".into()))
    })
}

pub fn vars(call: &Call) -> Result<Vec<Value>> {
    call.each(|name| {
        call.templar.variable(name)?.or_else(|| call.given("default").cloned()).ok_or_else(|| {
            Diagnostic::new(Kind::Undefined, format!("`{name}` is undefined"))
                .suggest(name, call.templar.scope().names())
        })
    })
}

pub fn varnames(call: &Call) -> Result<Vec<Value>> {
    let (names, mut found) = (call.templar.scope().names(), Vec::new());
    for term in call.texts()? {
        let pattern = Regex::new(term, Flags::default())?;
        for name in &names {
            found.extend(pattern.is_found(name)?.then(|| Value::from(name.clone())));
        }
    }
    Ok(found)
}

pub fn inventory_hostnames(call: &Call) -> Result<Vec<Value>> {
    let groups = call.templar.variable("groups")?.unwrap_or_default();
    let inventory = Inventory::from_groups(&groups, &call.here.files, call.here.settings.clone());
    let terms = super::lists::items(call)?;
    let terms: Vec<_> = terms.iter().map(Value::to_string).collect();
    Ok(inventory.selection_any(&terms)?.hosts.into_iter().map(Value::from).collect())
}

pub fn config(call: &Call) -> Result<Vec<Value>> {
    let plugin = call.text("plugin_type");
    if plugin.is_some() != call.given("plugin_name").is_some() {
        return Err(call.error("needs both `plugin_type` and `plugin_name`, or neither"));
    }
    let mut values = Vec::new();
    for term in call.texts()? {
        let name = if plugin.is_some() { plugin_option(term) } else { term };
        let Some((value, origin)) = call.here.settings.by_name(name) else {
            let missing = call.error(format!("knows no setting `{term}`"));
            let missing = missing.suggest(term, DECLARATIONS.iter().map(|setting| setting.name));
            match call.text("on_missing").as_deref() {
                Some("skip") => {}
                Some("warn") => call.warn(missing),
                _ => return Err(missing),
            }
            continue;
        };
        let value = if name == "DEFAULT_FORKS" && value.is_null() { 5.into() } else { value };
        let show_origin = call.flag("show_origin", false)?;
        values.push(if show_origin { vec![value, origin.into()].into() } else { value });
    }
    Ok(values)
}

/// The setting behind an option of a connection, become or cache plugin.
fn plugin_option(name: &str) -> &str {
    match name {
        "become_exe" => "DEFAULT_BECOME_EXE",
        "become_flags" => "DEFAULT_BECOME_FLAGS",
        "become_user" => "DEFAULT_BECOME_USER",
        "host_key_checking" => "HOST_KEY_CHECKING",
        "port" => "DEFAULT_REMOTE_PORT",
        "private_key_file" => "DEFAULT_PRIVATE_KEY_FILE",
        "remote_user" => "DEFAULT_REMOTE_USER",
        "timeout" => "DEFAULT_TIMEOUT",
        "_uri" => "CACHE_PLUGIN_CONNECTION",
        _ => name,
    }
}
