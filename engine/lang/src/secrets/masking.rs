//! Texts and values as they may be shown.

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use super::{IS_SHOWN, KNOWN, is_password_name};
use crate::{Map, Value};

pub const MASK: &str = "********";

/// What becomes of a number that equals a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// It may be that secret, and so becomes the mask.
    #[default]
    Masked,
    /// It cannot have come from the secret, as with a size that a host has measured.
    Kept,
}

fn is_shown() -> bool {
    IS_SHOWN.load(Ordering::Relaxed)
}

pub fn mask(text: &str) -> Cow<'_, str> {
    if is_shown() { text.into() } else { KNOWN.read().replace(text, |_| MASK.into()) }
}

/// With every position and line as it was, for text that something points into.
pub fn mask_in_place(text: &str) -> Cow<'_, str> {
    if is_shown() {
        return text.into();
    }
    let star = |byte| if byte == b'\n' { '\n' } else { '*' };
    KNOWN.read().replace(text, |secret| secret.bytes().map(star).collect())
}

/// To be called before a value is written out, which may escape or fold its texts. The map's own
/// keys stay, since they are a result's fields.
pub fn mask_map(map: &Map) -> Map {
    mask_fields(map, Numbers::Masked)
}

/// As [`mask_map`], for a caller that knows where the numbers came from.
pub fn mask_fields(fields: &Map, numbers: Numbers) -> Map {
    if is_shown() {
        return fields.clone();
    }
    let entry = |(key, value): (&Value, &Value)| match key.as_str() {
        Some(name) if is_password_name(name) && value.is_truthy() && value.as_map().is_none() => {
            (key.clone(), MASK.into())
        }
        _ => (key.clone(), mask_value(value, numbers)),
    };
    fields.iter().map(entry).collect()
}

fn mask_value(value: &Value, numbers: Numbers) -> Value {
    let masked = |text: &str| match mask(text) {
        Cow::Owned(masked) => masked.into(),
        Cow::Borrowed(_) => value.clone(),
    };
    match value {
        Value::List(items) => items.iter().map(|item| mask_value(item, numbers)).collect(),
        Value::Map(map) => mask_keys(&mask_fields(map, numbers), numbers).into(),
        Value::Int(_) | Value::Float(_)
            if numbers == Numbers::Masked && KNOWN.read().contains(&value.to_string()) =>
        {
            MASK.into()
        }
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) => value.clone(),
        Value::Str(text) => masked(text),
        Value::Bytes(bytes) => masked(&crate::utf8::decode(bytes)),
        Value::Timestamp(_) => masked(&value.to_string()),
    }
}

/// Keys that would look the same are numbered, so that no entry is lost.
pub fn mask_keys(map: &Map, numbers: Numbers) -> Map {
    let (mut masked, mut count) = (Map::new(), 1);
    for (key, value) in map {
        let plain = mask_value(key, numbers);
        let mut shown = plain.clone();
        while shown != *key && (masked.get(&shown).is_some() || map.get(&shown).is_some()) {
            count += 1;
            shown = format!("{plain} ({count})").into();
        }
        masked.insert(shown, value.clone());
    }
    masked
}
