//! Python's order of values, which is partial: a string and a number have none.

use std::cmp::Ordering;

use super::{Map, Timestamp, Value};

impl Value {
    /// `None` where Python's `<` fails.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        use Timestamp::{Clock, Date, Naive, Zoned};
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::Str(a), Self::Str(b)) => Some(a.cmp(b)),
            (Self::Bytes(a), Self::Bytes(b)) => Some(a.cmp(b)),
            (Self::Timestamp(Date(a)), Self::Timestamp(Date(b))) => Some(a.cmp(b)),
            (Self::Timestamp(Naive(a)), Self::Timestamp(Naive(b))) => Some(a.cmp(b)),
            (Self::Timestamp(Zoned(a)), Self::Timestamp(Zoned(b))) => Some(a.cmp(b)),
            (Self::Timestamp(Clock(a)), Self::Timestamp(Clock(b))) => Some(a.cmp(b)),
            (Self::List(a), Self::List(b)) => match a.iter().zip(b.iter()).find(|(a, b)| a != b) {
                Some((a, b)) => a.order(b),
                None => Some(a.len().cmp(&b.len())),
            },
            _ => self.as_float()?.partial_cmp(&other.as_float()?),
        }
    }
}

impl Map {
    /// The entries by key, or `None` if the keys have no order.
    pub fn sorted_entries(&self) -> Option<Vec<(&Value, &Value)>> {
        sorted_by(self.iter().collect(), &|a, b| a.0.order(b.0))
    }
}

/// A stable sort that gives `None` if two items have no order, where std's sort may panic.
pub fn sorted_by<T>(
    mut items: Vec<T>,
    order: &impl Fn(&T, &T) -> Option<Ordering>,
) -> Option<Vec<T>> {
    if items.len() < 2 {
        return Some(items);
    }
    let mut right = sorted_by(items.split_off(items.len() / 2), order)?.into_iter().peekable();
    let mut left = sorted_by(items, order)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(left.len() + right.len());
    while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
        merged.extend(if order(a, b)?.is_gt() { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Some(merged)
}
