//! An ordered mapping of values.

use std::ops::{Deref, DerefMut};

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Value;

/// A Python `dict`: keys of any type, in insertion order. Has all of [`IndexMap`]'s methods.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map(IndexMap<Value, Value, RandomState>);

/// Builds a [`Map`]: `map! { "changed" => true, "rc" => 0 }`.
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::Map::from_iter([$(($crate::Value::from($key), $crate::Value::from($value))),*])
    };
}

impl Map {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(&mut self, key: impl Into<Value>, value: impl Into<Value>) {
        self.0.insert(key.into(), value.into());
    }

    /// Removes an entry and keeps the order of the rest.
    pub fn take(&mut self, name: &str) -> Option<Value> {
        self.0.shift_remove(name)
    }

    /// Whether the entry exists and is truthy.
    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(Value::is_truthy)
    }
}

impl Deref for Map {
    type Target = IndexMap<Value, Value, RandomState>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Map {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<K: Into<Value>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl IntoIterator for Map {
    type Item = (Value, Value);
    type IntoIter = indexmap::map::IntoIter<Value, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Map {
    type Item = (&'a Value, &'a Value);
    type IntoIter = indexmap::map::Iter<'a, Value, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
