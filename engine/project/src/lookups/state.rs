//! Lookups of what is already known: variables, hosts, settings and the environment.

use converge_lang::regex::{Flags, Regex};
use converge_lang::{Diagnostic, Kind, Result, Value, utf8};

use super::Call;
use crate::Inventory;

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
    for term in call.identifiers()? {
        let pattern = Regex::new(term, Flags::default())
            .map_err(|error| error.led_by("Unable to use the pattern"))?;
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
