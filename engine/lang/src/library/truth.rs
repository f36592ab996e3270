//! Booleans, and the outcome of a registered task.

use super::{Arguments, Filter, Test, input};
use crate::{Map, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[("ansible.builtin.bool", to_bool)];

pub const TESTS: &[(&str, Test)] = &[
    ("ansible.builtin.all", all),
    ("ansible.builtin.any", any),
    ("ansible.builtin.falsy", |value, arguments| Ok(!truthy(value, arguments)?)),
    ("ansible.builtin.truthy", truthy),
    ("ansible.builtin.change", changed),
    ("ansible.builtin.changed", changed),
    ("ansible.builtin.failed", failed),
    ("ansible.builtin.failure", failed),
    ("ansible.builtin.finished", |value, arguments| has_reached("finished", &value, arguments)),
    ("ansible.builtin.reachable", |value, arguments| Ok(!unreachable(value, arguments)?)),
    ("ansible.builtin.skip", skipped),
    ("ansible.builtin.skipped", skipped),
    ("ansible.builtin.started", |value, arguments| has_reached("started", &value, arguments)),
    ("ansible.builtin.succeeded", succeeded),
    ("ansible.builtin.success", succeeded),
    ("ansible.builtin.successful", succeeded),
    ("ansible.builtin.timedout", timedout),
    ("ansible.builtin.unreachable", unreachable),
];

/// Knows fewer spellings than a keyword does, and anything else is false.
fn to_bool(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    Ok(Value::Bool(match &value {
        Value::Str(text) => matches!(text.to_lowercase().as_str(), "yes" | "on" | "1" | "true"),
        _ => value.as_float() == Some(1.0),
    }))
}

fn truthy(value: Value, arguments: Arguments) -> Result<bool> {
    let [convert] = arguments.bind(["convert_bool"])?;
    Ok(value.to_flag().filter(|_| convert.flag(false)).unwrap_or(value.is_truthy()))
}

fn all(value: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    Ok(input::items(&value)?.iter().all(Value::is_truthy))
}

fn any(value: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    Ok(input::items(&value)?.iter().any(Value::is_truthy))
}

fn result(value: &Value, arguments: Arguments) -> Result<&Map> {
    arguments.none()?;
    value.as_map().ok_or_else(|| input::mismatch("the registered result of a task", value))
}

/// The result of a loop may only say so in its items.
fn changed(value: Value, arguments: Arguments) -> Result<bool> {
    let result = result(&value, arguments)?;
    let items = result.get("results").and_then(Value::as_list).unwrap_or_default();
    let any_item = || items.iter().filter_map(Value::as_map).any(|item| item.flag("changed"));
    Ok(result.get("changed").map_or_else(any_item, Value::is_truthy))
}

fn failed(value: Value, arguments: Arguments) -> Result<bool> {
    Ok(result(&value, arguments)?.flag("failed"))
}

fn succeeded(value: Value, arguments: Arguments) -> Result<bool> {
    Ok(!failed(value, arguments)?)
}

fn skipped(value: Value, arguments: Arguments) -> Result<bool> {
    Ok(result(&value, arguments)?.flag("skipped"))
}

fn unreachable(value: Value, arguments: Arguments) -> Result<bool> {
    Ok(result(&value, arguments)?.flag("unreachable"))
}

fn timedout(value: Value, arguments: Arguments) -> Result<bool> {
    let timeout = result(&value, arguments)?.get("timedout").filter(|timeout| timeout.is_truthy());
    timeout.map_or(Ok(false), |timeout| Ok(input::mapping(timeout)?.flag("period")))
}

/// A task that did not run in the background has both started and finished.
fn has_reached(stage: &str, value: &Value, arguments: Arguments) -> Result<bool> {
    Ok(result(value, arguments)?.get(stage).is_none_or(Value::is_truthy))
}
