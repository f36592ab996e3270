//! Plain data, with Python's ideas of equality, truth and text.

mod convert;
mod list;
mod map;
mod repr;
mod sorting;
mod timestamp;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use list::List;
pub use map::Map;
pub use repr::{float_text, quoted};
pub use sorting::sorted_by;
pub use timestamp::Timestamp;

/// Data that is never evaluated as a template. Cloning is cheap.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(Arc<str>),
    /// Content that is not UTF-8, such as a decoded binary key.
    Bytes(Arc<[u8]>),
    Timestamp(Timestamp),
    List(Arc<List>),
    Map(Arc<Map>),
}

impl Value {
    /// A string if the bytes are UTF-8.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|e| Self::Bytes(e.into_bytes().into()), Self::from)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    pub fn as_int(&self) -> Option<i128> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    /// Any number, booleans included, as in Python.
    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Bool(flag) => Some(f64::from(*flag)),
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_shared_str().map(|text| &**text)
    }

    pub fn as_shared_str(&self) -> Option<&Arc<str>> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// A list's items, nothing for null, and anything else as the only item.
    pub fn one_or_many(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            Self::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// A mapping's entry; `None` for anything else.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.as_map()?.get(name)
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(flag) => *flag,
            Self::Int(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Str(text) => !text.is_empty(),
            Self::Bytes(bytes) => !bytes.is_empty(),
            Self::Timestamp(_) => true,
            Self::List(items) => !items.is_empty(),
            Self::Map(map) => !map.is_empty(),
        }
    }

    /// A boolean in any spelling that Ansible's keywords, settings and parameters take.
    pub fn to_flag(&self) -> Option<bool> {
        match self {
            Self::Str(text) => match text.trim().to_lowercase().as_str() {
                "y" | "yes" | "on" | "1" | "true" | "t" => Some(true),
                "n" | "no" | "off" | "0" | "false" | "f" => Some(false),
                _ => None,
            },
            _ => self.as_float().filter(|n| *n == 0.0 || *n == 1.0).map(|n| n == 1.0),
        }
    }

    /// A whole number, also from text or from a float without a fraction.
    pub fn to_whole_number(&self) -> Option<i128> {
        match self {
            Self::Str(text) => {
                let text = text.trim();
                text.parse().ok().or_else(|| Self::Float(text.parse().ok()?).whole())
            }
            _ => self.whole(),
        }
    }

    /// The value's type in words, with its article.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Str(_) => "a string",
            Self::Bytes(_) => "binary data",
            Self::Timestamp(_) => "a date",
            Self::List(_) => "a list",
            Self::Map(_) => "a mapping",
        }
    }

    /// The integer that a number equals, since `1`, `1.0` and `true` are one key in Python.
    fn whole(&self) -> Option<i128> {
        match self {
            Self::Bool(flag) => Some(i128::from(*flag)),
            Self::Int(number) => Some(*number),
            Self::Float(n) if n.fract() == 0.0 && n.abs() < 1e38 => Some(*n as i128),
            _ => None,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Float(a), Self::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Timestamp(a), Self::Timestamp(b)) => a == b,
            (Self::List(a), Self::List(b)) => a[..] == b[..],
            (Self::Map(a), Self::Map(b)) => a == b,
            _ => self.whole().is_some_and(|number| other.whole() == Some(number)),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            // As `str` does, so that mappings can be searched by name without allocating.
            Self::Str(text) => (**text).hash(state),
            Self::Bytes(bytes) => bytes.hash(state),
            Self::List(items) => items[..].hash(state),
            Self::Map(map) => map.len().hash(state),
            _ => self.whole().hash(state),
        }
    }
}

impl indexmap::Equivalent<Value> for str {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_str() == Some(self)
    }
}
