//! The engine's JSON, as values.

use converge_lang::json::{self, Style};
use converge_lang::library::numbers::parse_size;

use crate::prelude::*;

static NULL: Value = Value::Null;

/// Reads by a path such as `State.Status`. The engine leaves out what is empty, so nothing fails.
pub trait Json {
    fn at(&self, path: &str) -> &Value;

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    fn entries(&self, path: &str) -> Map {
        self.at(path).as_map().cloned().unwrap_or_default()
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.').try_fold(self, |value, key| value.get(key)).unwrap_or(&NULL)
    }
}

/// Sets the entry at a path, and makes the mappings on the way.
pub fn put(map: &mut Map, path: &str, value: Value) {
    let Some((key, rest)) = path.split_once('.') else { return map.set(path, value) };
    let mut inner = map.get(key).and_then(Value::as_map).cloned().unwrap_or_default();
    put(&mut inner, rest, value);
    map.set(key, inner);
}

/// The entries that are not null, with each key taken as a path.
pub fn given(entries: Map) -> Map {
    let mut nested = Map::new();
    for (path, value) in entries.into_iter().filter(|(_, value)| !value.is_null()) {
        put(&mut nested, &path.to_string(), value);
    }
    nested
}

/// A value as the engine wants options and labels: text, with booleans in lower case.
pub fn spell(value: &Value) -> String {
    value.as_bool().map_or_else(|| value.to_string(), |flag| flag.to_string())
}

pub fn spell_all(map: &Map) -> Map {
    map.iter().map(|(key, value)| (key.to_string(), spell(value))).collect()
}

pub fn is_subset(part: &Map, whole: &Map) -> bool {
    part.iter().all(|(key, value)| whole.get(key) == Some(value))
}

/// The bytes in a size such as `64M`. The error follows a parameter's name.
pub fn size(text: &str) -> Result<i128, String> {
    parse_size(text, "", false).map_err(|_| format!("must be a size such as `64M`, not `{text}`"))
}

/// As [`size`], or -1 for `unlimited`.
pub fn swap_size(text: &str) -> Result<i128, String> {
    if ["unlimited", "-1"].contains(&text) { Ok(-1) } else { size(text) }
}

pub fn dump(value: impl Into<Value>) -> String {
    json::dump(&value.into(), &Style { ensure_ascii: false, ..Style::default() })
}

/// Labels as text. Only whole numbers are converted, since `1.10` or `yes` would not stay as written.
pub fn labels(given: &Map) -> Result<Map> {
    match given.iter().find(|(_, value)| !matches!(value, Value::Str(_) | Value::Int(_))) {
        Some((name, value)) => Err(Failure::new(format!(
            "the label {name} is {}, and must be text; put its value in quotes",
            value.describe()
        ))),
        None => Ok(spell_all(given)),
    }
}

/// The `filters` of a request.
pub fn filters(given: &Map) -> String {
    // A null or an empty list is sent as text, which the engine refuses or finds nothing for. Left
    // out, it would widen the choice to everything.
    let texts = |value: &Value| match value.as_list() {
        Some(items @ [_, ..]) => Value::from_iter(items.iter().map(spell)),
        _ => vec![spell(value)].into(),
    };
    dump(Map::from_iter(given.iter().map(|(name, value)| (name.to_string(), texts(value)))))
}
