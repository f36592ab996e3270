//! What an unquoted scalar means in YAML 1.1: `yes`, `0644`, `1:30` and `2020-01-01` are not text.

use base64::Engine;

use super::timestamp;
use crate::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Bool,
    Int,
    Float,
    Timestamp,
    Binary,
    Str,
    /// The key `<<`.
    Merge,
    /// The sign `=`, which YAML 1.1 reserves and nothing implements.
    Reserved,
}

const TAGS: [(&str, Type); 8] = [
    ("null", Type::Null),
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("timestamp", Type::Timestamp),
    ("binary", Type::Binary),
    ("str", Type::Str),
    ("merge", Type::Merge),
];

impl Type {
    /// The type of an unquoted text.
    pub fn of(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Self::Bool,
            "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Self::Bool,
            "<<" => Self::Merge,
            "=" => Self::Reserved,
            _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => Self::Str,
            _ if is_int(text) => Self::Int,
            _ if is_float(text) => Self::Float,
            _ if timestamp::is_timestamp(text) => Self::Timestamp,
            _ => Self::Str,
        }
    }

    /// The type that `!!name` asks for.
    pub fn from_tag(name: &str) -> Option<Self> {
        let name = if name == "python/unicode" { "str" } else { name };
        TAGS.iter().find(|(tag, _)| *tag == name).map(|(_, kind)| *kind)
    }

    pub fn tag(self) -> &'static str {
        TAGS.iter().find(|(_, kind)| *kind == self).map_or("value", |(tag, _)| tag)
    }

    /// The text as a value of this type, if it is one.
    pub fn read(self, text: &str) -> Option<Value> {
        match self {
            Self::Null => Some(Value::Null),
            Self::Bool => match text.to_lowercase().as_str() {
                "yes" | "true" | "on" => Some(true.into()),
                "no" | "false" | "off" => Some(false.into()),
                _ => None,
            },
            // Beyond 128 bits it is a digest or a key, and as text it keeps every digit.
            Self::Int => (read_int(text).map(Value::Int))
                .or_else(|| (text.len() > 32 && is_int(text)).then(|| text.into())),
            Self::Float => read_float(text).map(Value::Float),
            Self::Timestamp => timestamp::read(text).map(Value::Timestamp),
            Self::Binary => {
                let compact: String = text.split_whitespace().collect();
                let bytes = base64::engine::general_purpose::STANDARD.decode(compact);
                bytes.ok().map(Value::from_bytes)
            }
            Self::Str => Some(text.into()),
            Self::Merge | Self::Reserved => None,
        }
    }
}

/// Whether the text is negative, and the text without its sign.
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn only_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Decimal digits, perhaps followed by base-60 places such as `:59`.
fn is_whole_part(text: &str) -> bool {
    let mut places = text.split(':');
    places.next().is_some_and(|first| starts_with_digit(first) && only_digits(first, 10))
        && places
            .all(|place| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

fn split_radix(text: &str) -> (u32, &str) {
    match text.split_at_checked(2) {
        Some(("0b", digits)) => (2, digits),
        Some(("0x", digits)) => (16, digits),
        _ if text.starts_with('0') => (8, text),
        _ => (10, text),
    }
}

fn is_int(text: &str) -> bool {
    match split_radix(split_sign(text).1) {
        (10, digits) => is_whole_part(digits),
        (radix, digits) => !digits.is_empty() && only_digits(digits, radix),
    }
}

fn is_float(text: &str) -> bool {
    let unsigned = split_sign(text).1;
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return true;
    }
    let Some((whole, rest)) = unsigned.split_once('.') else { return false };
    let (fraction, has_valid_exponent) = match rest.split_once(['e', 'E']) {
        Some((fraction, exponent)) => {
            let digits = exponent.strip_prefix(['-', '+']).unwrap_or("");
            let is_number = !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
            (fraction, is_number && !whole.contains(':'))
        }
        None => (rest, true),
    };
    let starts_well =
        is_whole_part(whole) || (text.starts_with('.') && starts_with_digit(fraction));
    starts_well && only_digits(fraction, 10) && has_valid_exponent
}

fn read_int(text: &str) -> Option<i128> {
    let text = text.trim().replace('_', "");
    let (is_negative, unsigned) = split_sign(&text);
    let (radix, digits) = split_radix(unsigned);
    let size = digits.split(':').try_fold(0_i128, |sum, place| {
        sum.checked_mul(60)?.checked_add(i128::from_str_radix(place, radix).ok()?)
    })?;
    if is_negative { size.checked_neg() } else { Some(size) }
}

fn read_float(text: &str) -> Option<f64> {
    let text = text.trim().replace('_', "").to_lowercase();
    let (is_negative, unsigned) = split_sign(&text);
    let size = match unsigned {
        ".inf" => f64::INFINITY,
        ".nan" => f64::NAN,
        _ => (unsigned.rsplit(':').zip(0..))
            .map(|(place, power)| Some(place.parse::<f64>().ok()? * 60_f64.powi(power)))
            .sum::<Option<f64>>()?,
    };
    Some(if is_negative { -size } else { size })
}
