//! Conversions from Rust's types.

use std::sync::Arc;

use super::{Map, Timestamp, Value};

macro_rules! value_from {
    ($($source:ty),+ => |$input:ident| $value:expr) => {$(
        impl From<$source> for Value {
            fn from($input: $source) -> Self {
                $value
            }
        }
    )+};
}

value_from!(bool => |flag| Value::Bool(flag));
value_from!(u8, u16, u32, u64, i32, i64 => |number| Value::Int(number.into()));
value_from!(i128 => |number| Value::Int(number));
value_from!(usize => |number| Value::Int(number as i128));
value_from!(f64 => |number| Value::Float(number));
value_from!(&str, String => |text| Value::Str(text.into()));
value_from!(&String => |text| Value::Str(text.as_str().into()));
value_from!(Arc<str> => |text| Value::Str(text));
value_from!(Timestamp => |moment| Value::Timestamp(moment));
value_from!(Map => |map| Value::Map(Arc::new(map)));

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Value::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Value::List(Arc::new(Vec::from_iter(items.into_iter().map(Into::into)).into()))
    }
}
