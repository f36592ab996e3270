//! A place in a container, whose content is worked out when it is first read.

use std::sync::Arc;

use super::{Dict, Object};
use crate::scope::Scopes;
use crate::template::Templar;
use crate::{Node, Value};

#[derive(Clone)]
pub enum Slot {
    Ready(Object),
    Data(Value),
    Node(Node, Templar),
    Variable(Arc<str>, Templar),
    /// One of the named scopes: a host of `hostvars`.
    Scope(Arc<str>, Arc<dyn Scopes>, Templar),
}

impl Slot {
    /// Failures come back as holes.
    pub fn read(self) -> Object {
        let found = match self {
            Self::Ready(object) => return object,
            Self::Data(value) => return value.into(),
            Self::Node(node, templar) => return templar.object(&node),
            Self::Variable(name, templar) => templar.find_variable(&name),
            Self::Scope(name, scopes, templar) => {
                scopes.scope(&name).map(|scope| Dict::of_variables(templar.within(scope)).into())
            }
        };
        found.unwrap_or(Object::Null)
    }

    /// Whether what [`Slot::read`] gives must be stored: it is costly, or can be changed in place.
    pub fn needs_storing(&self) -> bool {
        match self {
            Self::Ready(_) => false,
            Self::Data(value) => matches!(value, Value::List(_) | Value::Map(_)),
            _ => true,
        }
    }
}
