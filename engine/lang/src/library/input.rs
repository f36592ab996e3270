//! The input of a filter or test, as the type that it needs.

use std::borrow::Cow;

use crate::{Diagnostic, Map, Result, Value, utf8};

/// Filters that multiply their input refuse to make more items than this.
pub const MAX_ITEMS: usize = 5_000_000;

pub fn mismatch(wanted: &str, value: &Value) -> Diagnostic {
    Diagnostic::invalid(format!("expected {wanted}, not {}", value.describe()))
}

pub fn too_many() -> Diagnostic {
    Diagnostic::invalid(format!("the result would have more than {MAX_ITEMS} items"))
}

/// An argument that is none of the `known` words.
pub fn unknown<'a>(
    what: &str,
    given: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let known: Vec<_> = known.into_iter().map(|word| format!("`{word}`")).collect();
    Diagnostic::invalid(format!("unknown {what} `{given}`"))
        .hint(format!("use one of {}", known.join(", ")))
}

/// What a table holds under the `given` word.
pub fn choose<T: Copy>(what: &str, given: &str, table: &[(&str, T)]) -> Result<T> {
    let found = table.iter().find(|(word, _)| *word == given).map(|(_, meaning)| *meaning);
    found.ok_or_else(|| unknown(what, given, table.iter().map(|(word, _)| *word)))
}

pub fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| mismatch("a string", value))
}

pub fn list(value: &Value) -> Result<&[Value]> {
    value.as_list().ok_or_else(|| mismatch("a list", value))
}

pub fn mapping(value: &Value) -> Result<&Map> {
    value.as_map().ok_or_else(|| mismatch("a mapping", value))
}

pub fn number(value: &Value) -> Result<f64> {
    value.as_float().ok_or_else(|| mismatch("a number", value))
}

/// Binary data as it is, and anything else as the UTF-8 of its text.
pub fn bytes(value: &Value) -> Cow<'_, [u8]> {
    match value {
        Value::Bytes(bytes) => Cow::Borrowed(bytes),
        Value::Str(text) => utf8::encode(text),
        _ => Cow::Owned(value.to_string().into_bytes()),
    }
}

/// What a Python loop would visit: a list's items, a mapping's keys or a string's characters.
pub fn items(value: &Value) -> Result<Vec<Value>> {
    match value {
        Value::List(items) => Ok(items.to_vec()),
        Value::Map(map) => Ok(map.keys().cloned().collect()),
        Value::Str(text) => Ok(text.chars().map(|c| c.to_string().into()).collect()),
        _ => Err(mismatch("a list", value)),
    }
}

/// Whether Python could use the value as a key.
pub fn is_hashable(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Map(_))
}

pub fn key(value: &Value) -> Result<Value> {
    Some(value).filter(|v| is_hashable(v)).cloned().ok_or_else(|| mismatch("a scalar key", value))
}
