//! Which of a task's values are secrets.

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::secrets::{self, MASK};
use converge_lang::{Map, NodeMap, Value};
use converge_modules::contract::{ParamKind, Signature, Update};

/// Parameters that say what a task works on, or how. With `no_log` they are not what it protects,
/// and would be masked all over the rest of the output.
const DESCRIPTIVE: [&str; 10] =
    ["name", "owner", "group", "groups", "mode", "src", "dest", "path", "shell", "method"];
/// The same for a Python module, whose types are not known, by how the names end.
const DESCRIPTIVE_ENDS: [&str; 7] = ["user", "host", "port", "socket", "db", "database", "state"];

/// The parts of a result that hold what was read.
const PAYLOAD: [&str; 5] = ["stdout", "content", "json", "cookies", "user_input"];

pub(crate) fn hide_arguments(signature: &Signature, arguments: &NodeMap, is_python: bool) {
    for (name, value) in &arguments.unrendered() {
        let is_named_so = |name: &str| {
            DESCRIPTIVE.contains(&name) || DESCRIPTIVE_ENDS.iter().any(|end| name.ends_with(end))
        };
        let is_descriptive = name.as_str().is_some_and(|name| is_python && is_named_so(name))
            || name.as_str().and_then(|name| signature.find(name)).is_some_and(|param| {
                DESCRIPTIVE.contains(&param.name)
                    || matches!(
                        param.kind,
                        ParamKind::Path | ParamKind::Choice(_) | ParamKind::Bool | ParamKind::Int
                    )
            });
        if !is_descriptive {
            secrets::hide_value(value);
        }
    }
}

pub(crate) fn hide_result(values: &Map) {
    PAYLOAD.iter().filter_map(|key| values.get(*key)).for_each(secrets::hide_value);
    let slurped = values
        .get("content")
        .and_then(Value::as_str)
        .and_then(|text| BASE64_STANDARD.decode(text).ok());
    slurped.iter().for_each(|content| secrets::hide_document(content));
}

pub(crate) fn hide_update(update: &Update) {
    match update {
        Update::Variables { values, .. } => values.values().for_each(secrets::hide_value),
        Update::IncludedVariables { nodes, .. } => secrets::hide_value(&nodes.unrendered().into()),
        Update::Facts(_) | Update::AddHost { .. } | Update::JoinGroup { .. } => {}
    }
}

/// As in Ansible, not even `register` gets what a secret parameter held.
pub(crate) fn remove_from(values: &mut Map, mut parameters: Vec<String>) {
    if !parameters.is_empty() {
        // The longest first, or masking a secret within it would leave the rest to be read.
        parameters.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        values.values_mut().for_each(|value| *value = without(value, &parameters));
    }
}

fn without(value: &Value, secrets: &[String]) -> Value {
    match value {
        Value::Str(text) if secrets.iter().any(|secret| **secret == **text) => {
            "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER".into()
        }
        Value::Str(text) => {
            secrets.iter().fold(text.to_string(), |text, secret| text.replace(secret, MASK)).into()
        }
        Value::List(items) => items.iter().map(|item| without(item, secrets)).collect(),
        Value::Map(map) => {
            map.iter().map(|(k, v)| (k.clone(), without(v, secrets))).collect::<Map>().into()
        }
        other => other.clone(),
    }
}
