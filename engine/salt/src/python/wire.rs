//! Values as JSON for `scripts/tree_session.py`, with tags for what JSON has no form of.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use converge_lang::{Map, Value, map};

const PAIRS: &str = "__pairs__";
const TUPLE: &str = "__tuple__";
const BYTES: &str = "__bytes__";

pub(super) fn tagged(value: &Value) -> Value {
    let is_plain =
        |key: &Value| key.as_str().is_some_and(|key| ![PAIRS, TUPLE, BYTES].contains(&key));
    match value {
        Value::Bytes(bytes) => map! { BYTES => BASE64_STANDARD.encode(bytes) }.into(),
        Value::List(items) if items.is_tuple() => map! { TUPLE => Value::from_iter(items.iter().map(tagged)) }.into(),
        Value::List(items) => items.iter().map(tagged).collect(),
        Value::Map(map) if map.keys().all(is_plain) => {
            Map::from_iter(map.iter().map(|(key, value)| (key.clone(), tagged(value)))).into()
        }
        Value::Map(map) => {
            map! { PAIRS => Value::from_iter(map.iter().map(|(key, value)| vec![tagged(key), tagged(value)])) }.into()
        }
        other => other.clone(),
    }
}

pub(super) fn untagged(value: &Value) -> Value {
    let pair = |pair: &Value| {
        Some((untagged(pair.as_list()?.first()?), untagged(pair.as_list()?.get(1)?)))
    };
    match value {
        Value::List(items) => items.iter().map(untagged).collect(),
        Value::Map(map) => match map.first().map(|(key, inner)| (key.as_str(), inner)) {
            Some((Some(BYTES), text)) => {
                Value::Bytes(BASE64_STANDARD.decode(text.to_string()).unwrap_or_default().into())
            }
            Some((Some(TUPLE), items)) => Value::tuple(items.one_or_many().iter().map(untagged)),
            Some((Some(PAIRS), pairs)) => {
                Map::from_iter(pairs.one_or_many().iter().filter_map(pair)).into()
            }
            _ => {
                Map::from_iter(map.iter().map(|(key, value)| (key.clone(), untagged(value)))).into()
            }
        },
        other => other.clone(),
    }
}
