//! Lists, tuples and ranges.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Object, Outcome, Slot};
use crate::template::trail;
use crate::value;

#[derive(Clone)]
pub struct List(Arc<Shared>);

struct Shared {
    shape: Shape,
    /// See [`Object::handed_over`].
    is_literal: bool,
    items: Mutex<Items>,
}

#[derive(Clone)]
enum Items {
    /// Plain data that nothing has changed, so it is never copied.
    Data(Arc<value::List>),
    Slots(Vec<Slot>),
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    List,
    Tuple,
    /// A tuple whose items are also attributes.
    Named(&'static [&'static str]),
    /// With the arguments, as Python prints them.
    Range(Arc<str>),
}

impl Shape {
    /// Only sequences of one type can be equal, ordered or joined.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Tuple | Self::Named(_) => "tuple",
            Self::Range(_) => "range",
        }
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self, Self::Tuple | Self::Named(_))
    }

    /// The shape of a slice, sum or repetition.
    pub fn derived(&self) -> Self {
        if self.is_tuple() { Self::Tuple } else { Self::List }
    }
}

impl List {
    pub fn shaped(shape: Shape, items: impl IntoIterator<Item = Object>) -> Self {
        Self::from_slots(shape, items.into_iter().map(Slot::Ready).collect())
    }

    pub fn from_slots(shape: Shape, slots: Vec<Slot>) -> Self {
        Self::new(shape, Items::Slots(slots))
    }

    pub fn from_data(shape: Shape, items: Arc<value::List>) -> Self {
        Self::new(shape, Items::Data(items))
    }

    fn new(shape: Shape, items: Items) -> Self {
        Self(Arc::new(Shared { shape, is_literal: false, items: Mutex::new(items) }))
    }

    pub fn literal(shape: Shape, items: Vec<Object>) -> Self {
        let items = Mutex::new(Items::Slots(items.into_iter().map(Slot::Ready).collect()));
        Self(Arc::new(Shared { shape, is_literal: true, items }))
    }

    pub fn is_literal(&self) -> bool {
        self.0.is_literal
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn len(&self) -> usize {
        match &*self.0.items.lock() {
            Items::Data(items) => items.len(),
            Items::Slots(slots) => slots.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Object> {
        let slot = match &*self.0.items.lock() {
            Items::Data(items) => Slot::Data(items.get(index)?.clone()),
            Items::Slots(slots) => slots.get(index)?.clone(),
        };
        let needs_storing = slot.needs_storing();
        let item = slot.read();
        if needs_storing {
            self.change(|slots| slots.get_mut(index).map(|slot| *slot = Slot::Ready(item.clone())));
        }
        Some(item)
    }

    /// Each item as it is reached, holes included.
    pub fn iter(&self) -> impl Iterator<Item = Object> + use<> {
        let list = self.clone();
        (0..self.len()).map_while(move |index| list.get(index))
    }

    /// All items, none of which may be missing.
    pub fn items(&self) -> Outcome<Vec<Object>> {
        self.iter().map(|item| item.present().cloned()).collect()
    }

    /// The items, without reading any.
    pub fn slots(&self) -> Vec<Slot> {
        match &*self.0.items.lock() {
            Items::Data(items) => items.iter().cloned().map(Slot::Data).collect(),
            Items::Slots(slots) => slots.clone(),
        }
    }

    pub fn data(&self) -> Option<Arc<value::List>> {
        if let Items::Data(items) = &*self.0.items.lock() { Some(items.clone()) } else { None }
    }

    pub fn copy(&self) -> Self {
        Self::new(self.0.shape.clone(), self.0.items.lock().clone())
    }

    pub fn push(&self, item: Object) {
        self.change(|slots| slots.push(Slot::Ready(item)));
    }

    /// `change` runs under the lock, so it must not read any container.
    pub fn change<T>(&self, change: impl FnOnce(&mut Vec<Slot>) -> T) -> T {
        let mut items = self.0.items.lock();
        let mut slots = match &mut *items {
            Items::Data(items) => items.iter().cloned().map(Slot::Data).collect(),
            Items::Slots(slots) => std::mem::take(slots),
        };
        let result = change(&mut slots);
        *items = Items::Slots(slots);
        result
    }
}

/// A loop can nest lists without end, and they are dropped recursively.
impl Drop for Shared {
    fn drop(&mut self) {
        if let Items::Slots(slots) = self.items.get_mut() {
            trail::with_stack(|| slots.clear());
        }
    }
}

impl From<List> for Object {
    fn from(list: List) -> Self {
        Self::List(list)
    }
}
