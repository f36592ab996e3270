//! A list's items.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Value;
use crate::text;

#[derive(Clone)]
pub struct List {
    items: OnceLock<Vec<Value>>,
    /// The text whose lines the items are. Most are never looked at, and take many times its room.
    text: Option<Arc<str>>,
    /// Templates see it as a tuple. Nothing else tells it from a list.
    is_tuple: bool,
}

impl List {
    pub fn lines_of(text: Arc<str>) -> Self {
        Self { items: OnceLock::new(), text: Some(text), is_tuple: false }
    }

    pub fn is_tuple(&self) -> bool {
        self.is_tuple
    }

    pub fn is_lines(&self) -> bool {
        self.text.is_some()
    }

    /// Whether it was made [of](Self::lines_of) this very text.
    pub fn is_lines_of(&self, value: &Value) -> bool {
        self.text.as_ref().zip(value.as_shared_str()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    pub fn is_empty(&self) -> bool {
        self.text.as_ref().map_or_else(|| self.deref().is_empty(), |text| text.is_empty())
    }
}

fn lines(text: Option<&str>) -> Vec<Value> {
    text::lines(text.unwrap_or_default(), false).into_iter().map(Value::from).collect()
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        Self { items: items.into(), text: None, is_tuple: false }
    }
}

impl Value {
    pub fn tuple<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        let items = Vec::from_iter(items.into_iter().map(Into::into));
        Self::List(Arc::new(List { is_tuple: true, ..items.into() }))
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.items.get_or_init(|| lines(self.text.as_deref()))
    }
}
