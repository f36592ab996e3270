//! What expressions work on: Python's objects, with lazy containers and undefined values.

mod access;
mod arguments;
mod arithmetic;
mod compare;
mod dict;
mod hole;
mod list;
mod plain;
mod slot;
mod text;

use std::any::Any;
use std::sync::Arc;

use chrono::{NaiveTime, TimeDelta};

pub use arguments::Args;
pub use arithmetic::Operator;
pub use compare::{Comparison, sorted};
pub use dict::Dict;
pub use hole::{Hole, Outcome, Stop, fail};
pub use list::{List, Shape};
pub use plain::Flattening;
pub use slot::Slot;

use super::trail;
use crate::Value;
use crate::value::Timestamp;

/// The most characters or items that one operation may make, so that a slip cannot fill the memory.
const MAX_CHARACTERS: i128 = 1 << 26;
const MAX_ITEMS: i128 = 1 << 22;

/// Clones of a list or mapping are the same list or mapping, as in Python.
#[derive(Clone)]
pub enum Object {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(Arc<str>),
    /// Text that `escape` leaves alone.
    Markup(Arc<str>),
    Bytes(Arc<[u8]>),
    Time(Timestamp),
    Clock(NaiveTime),
    Duration(TimeDelta),
    List(List),
    Dict(Dict),
    /// A method that has been named but not yet called, with its owner.
    Method(Arc<(Object, Arc<str>)>),
    Special(Arc<dyn Special>),
    Omit,
    /// What an inline `if` without `else` gives: undefined, yet usable as empty text.
    Blank,
    Hole(Hole),
}

/// Objects that exist only while a template runs: functions, macros, loops and the like.
pub trait Special: Any + Send + Sync {
    fn type_name(&self) -> &'static str;

    fn attribute(&self, _name: &str) -> Option<Object> {
        None
    }

    fn methods(&self) -> &'static [&'static str] {
        &[]
    }

    /// Called only with one of [`Special::methods`].
    fn call_method(&self, _name: &str, _args: Args) -> Outcome<Object> {
        Ok(Object::Null)
    }

    fn contains(&self, _item: &Object) -> Outcome<bool> {
        fail(format!("expected a list, a mapping or a string, not a {}", self.type_name()))
    }

    fn is_callable(&self) -> bool {
        false
    }

    fn text(&self) -> Option<Object> {
        None
    }

    /// What stands for it in a template's result.
    fn as_result(&self) -> Option<Object> {
        None
    }
}

impl Object {
    pub fn special(special: impl Special) -> Self {
        Self::Special(Arc::new(special))
    }

    pub fn downcast<T: Special>(&self) -> Option<&T> {
        let Self::Special(special) = self else { return None };
        (&**special as &dyn Any).downcast_ref()
    }

    pub fn tuple(items: impl IntoIterator<Item = Object>) -> Self {
        Self::List(List::shaped(Shape::Tuple, items))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) | Self::Markup(text) = self { Some(text) } else { None }
    }

    /// Booleans count, as in Python.
    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Bool(flag) => Some(i128::from(*flag)),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { Some(self.as_int()? as f64) }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Hole(hole) if hole.is_undefined())
    }

    /// Fails for a hole. Whatever needs the value itself calls this first.
    pub fn present(&self) -> Outcome<&Self> {
        if let Self::Hole(hole) = self { Err(hole.clone().into()) } else { Ok(self) }
    }

    /// The object as a call takes or gives it. Ansible copies a list or mapping that is written
    /// within the template at that point, and shares all others.
    pub fn handed_over(self) -> Outcome<Self> {
        match self {
            Self::List(list) if list.is_literal() => trail::deeper(|| {
                let items = list.iter().map(Self::handed_over).collect::<Outcome<Vec<_>>>()?;
                Ok(List::shaped(list.shape().clone(), items).into())
            }),
            Self::Dict(dict) if dict.is_literal() => trail::deeper(|| {
                let entries = dict.iter().map(|(key, value)| Ok((key, value.handed_over()?)));
                entries.collect::<Outcome<Dict>>().map(Self::Dict)
            }),
            shared => Ok(shared),
        }
    }

    pub fn is_truthy(&self) -> Outcome<bool> {
        Ok(match self.present()? {
            Self::Null | Self::Blank => false,
            Self::Str(text) | Self::Markup(text) => !text.is_empty(),
            Self::Bytes(bytes) => !bytes.is_empty(),
            Self::Duration(duration) => !duration.is_zero(),
            Self::List(list) => list.len() > 0,
            Self::Dict(dict) => dict.len() > 0,
            other => other.as_float() != Some(0.0),
        })
    }

    /// Python's name for the type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Markup(_) => "Markup",
            Self::Bytes(_) => "bytes",
            Self::Time(Timestamp::Date(_)) => "date",
            Self::Time(_) => "datetime",
            Self::Clock(_) => "time",
            Self::Duration(_) => "timedelta",
            Self::List(list) => list.shape().type_name(),
            Self::Dict(dict) => dict.type_name(),
            Self::Method(_) => "builtin_function_or_method",
            Self::Special(special) => special.type_name(),
            Self::Omit => "_OmitType",
            Self::Blank => "Undefined",
            Self::Hole(hole) if hole.is_undefined() => "UndefinedMarker",
            Self::Hole(_) => "CapturedExceptionMarker",
        }
    }

    /// The type in words, with its article.
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(_) => "a boolean".into(),
            Self::Int(_) => "a whole number".into(),
            Self::Float(_) => "a fraction".into(),
            Self::Str(_) | Self::Markup(_) => "a string".into(),
            Self::Bytes(_) => "binary data".into(),
            Self::Dict(_) => "a mapping".into(),
            Self::Method(method) => format!("the method `{}`", method.1),
            Self::Omit => "`omit`".into(),
            Self::Blank | Self::Hole(_) => "an undefined value".into(),
            other => format!("a {}", other.type_name()),
        }
    }

    /// The failure for a value that is not of the `wanted` kind.
    pub fn mismatch<T>(&self, wanted: &str) -> Outcome<T> {
        fail(format!("expected {wanted}, not {}", self.present()?.describe()))
    }

    pub fn expect_str(&self) -> Outcome<&str> {
        self.as_str().map_or_else(|| self.mismatch("a string"), Ok)
    }

    pub fn expect_int(&self) -> Outcome<i128> {
        self.as_int().map_or_else(|| self.mismatch("a whole number"), Ok)
    }

    pub fn expect_dict(&self) -> Outcome<&Dict> {
        if let Self::Dict(dict) = self { Ok(dict) } else { self.mismatch("a mapping") }
    }
}

/// A length of text that is safe to make. Negative lengths are zero.
pub fn text_size(wanted: i128) -> Outcome<usize> {
    size_within(wanted, MAX_CHARACTERS)
}

/// A length of a list that is safe to make. Negative lengths are zero.
pub fn list_size(wanted: i128) -> Outcome<usize> {
    size_within(wanted, MAX_ITEMS)
}

fn size_within(wanted: i128, limit: i128) -> Outcome<usize> {
    if wanted > limit { fail("the result would be too large") } else { Ok(wanted.max(0) as usize) }
}

impl From<Value> for Object {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number),
            Value::Str(text) if plain::is_omit_marker(&text) => Self::Omit,
            Value::Str(text) => Self::Str(text),
            Value::Bytes(bytes) => Self::Bytes(bytes),
            Value::Timestamp(Timestamp::Clock(clock)) => Self::Clock(clock),
            Value::Timestamp(moment) => Self::Time(moment),
            Value::List(items) if items.is_tuple() => List::from_data(Shape::Tuple, items).into(),
            Value::List(items) => Self::List(List::from_data(Shape::List, items)),
            Value::Map(map) => Self::Dict(Dict::from_data(map)),
        }
    }
}

macro_rules! object_from {
    ($($source:ty),+) => {$(
        impl From<$source> for Object {
            fn from(scalar: $source) -> Self {
                Value::from(scalar).into()
            }
        }
    )+};
}

object_from!(bool, u32, i32, i64, i128, usize, f64, &str, String, Arc<str>);

impl<T: Into<Object>> FromIterator<T> for Object {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(List::shaped(Shape::List, items.into_iter().map(Into::into)))
    }
}
