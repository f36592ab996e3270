//! Objects as minijinja's values, which it only stores, tests for truth and loops over.

use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, ObjectRepr, ValueKind};

use super::loops::Loop;
use crate::template::object::Object;

struct Carried(Object);

/// A variable whose template printed nothing. That is null now, and was empty text until 2.19.
#[derive(Debug)]
pub struct Silence;

pub fn carry(object: Object) -> Value {
    match object {
        Object::Null => Value::from(()),
        Object::Bool(flag) => Value::from(flag),
        Object::Int(number) => Value::from(number),
        Object::Str(text) => Value::from(text),
        _ => Value::from_object(Carried(object)),
    }
}

pub fn receive(value: &Value) -> Object {
    match value.kind() {
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number => i128::try_from(value.clone()).map_or(Object::Null, Object::Int),
        ValueKind::String => value.to_str().map_or(Object::Null, Object::Str),
        _ => value.downcast_object_ref().map_or(Object::Null, |Carried(object)| object.clone()),
    }
}

pub fn receive_all(list: &Value) -> Vec<Object> {
    list.try_iter().into_iter().flatten().map(|item| receive(&item)).collect()
}

pub fn is_silence(value: &Value) -> bool {
    value.downcast_object_ref::<Silence>().is_some()
}

impl minijinja::value::Object for Carried {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    /// Holes are refused by an operation before minijinja asks.
    fn is_true(self: &Arc<Self>) -> bool {
        self.0.is_truthy().unwrap_or(false)
    }

    /// Only the state of a loop is looped over. Its items are fetched by an operation.
    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let this = self.clone();
        let advance = move || this.0.downcast::<Loop>()?.advance().then_some(Value::UNDEFINED);
        Enumerator::Iter(Box::new(std::iter::from_fn(advance)))
    }
}

impl minijinja::value::Object for Silence {
    fn is_true(self: &Arc<Self>) -> bool {
        false
    }
}

impl fmt::Debug for Carried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.type_name())
    }
}
