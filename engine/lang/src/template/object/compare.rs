//! Python's equality, order and membership. Unlike types have no order.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::{Dict, List, Object, Outcome, fail};
use crate::template::trail;
use crate::value::sorted_by;

#[derive(Clone, Copy)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    pub fn holds(self, left: &Object, right: &Object) -> Outcome<bool> {
        Ok(match self {
            Self::Equal => left.equals(right)?,
            Self::Unequal => !left.equals(right)?,
            Self::Less => left.order(right)?.is_some_and(Ordering::is_lt),
            Self::AtMost => left.order(right)?.is_some_and(Ordering::is_le),
            Self::Greater => left.order(right)?.is_some_and(Ordering::is_gt),
            Self::AtLeast => left.order(right)?.is_some_and(Ordering::is_ge),
            Self::In => right.contains(left)?,
            Self::NotIn => !right.contains(left)?,
        })
    }
}

impl Object {
    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        Ok(match (self.present()?, other.present()?) {
            (Self::Str(a) | Self::Markup(a), Self::Str(b) | Self::Markup(b)) => a == b,
            (Self::List(a), Self::List(b)) => {
                a.shape().type_name() == b.shape().type_name()
                    && a.len() == b.len()
                    && first_difference(a, b)?.is_none()
            }
            (Self::Dict(a), Self::Dict(b)) => a.is(b) || trail::deeper(|| same_entries(a, b))?,
            _ => self.is(other) || self.scalar_order(other) == Some(Some(Ordering::Equal)),
        })
    }

    /// Python's `is`. Equal scalars of one type count as the same object.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Omit, Self::Omit) | (Self::Blank, Self::Blank) => {
                true
            }
            (Self::List(a), Self::List(b)) => a.is(b),
            (Self::Dict(a), Self::Dict(b)) => a.is(b),
            (Self::Special(a), Self::Special(b)) => std::sync::Arc::ptr_eq(a, b),
            _ => {
                self.type_name() == other.type_name()
                    && self.scalar_order(other) == Some(Some(Ordering::Equal))
            }
        }
    }

    /// `None` if either is not a number, in the sense of floating point.
    pub fn order(&self, other: &Self) -> Outcome<Option<Ordering>> {
        match (self.present()?, other.present()?) {
            (Self::List(a), Self::List(b)) if a.shape().type_name() == b.shape().type_name() => {
                match first_difference(a, b)? {
                    Some((a, b)) => trail::deeper(|| a.order(&b)),
                    None => Ok(Some(a.len().cmp(&b.len()))),
                }
            }
            _ => self.scalar_order(other).map_or_else(
                || fail(format!("cannot compare {} with {}", self.describe(), other.describe())),
                Ok,
            ),
        }
    }

    /// `None` for types that have no order between them.
    fn scalar_order(&self, other: &Self) -> Option<Option<Ordering>> {
        Some(match (self, other) {
            (Self::Str(a) | Self::Markup(a), Self::Str(b) | Self::Markup(b)) => Some(a.cmp(b)),
            (Self::Bytes(a), Self::Bytes(b)) => Some(a.cmp(b)),
            (Self::Clock(a), Self::Clock(b)) => Some(a.cmp(b)),
            (Self::Duration(a), Self::Duration(b)) => Some(a.cmp(b)),
            (Self::Time(a), Self::Time(b)) => Some(crate::Value::from(*a).order(&(*b).into())?),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(b),
            (Self::Float(a), _) => exact_order(other.as_int()?, *a).map(Ordering::reverse),
            (_, Self::Float(b)) => exact_order(self.as_int()?, *b),
            _ => Some(self.as_int()?.cmp(&other.as_int()?)),
        })
    }

    pub fn contains(&self, item: &Self) -> Outcome<bool> {
        match (self.present()?, item) {
            (Self::Str(text) | Self::Markup(text), _) => Ok(text.contains(item.expect_str()?)),
            (Self::Bytes(bytes), Self::Bytes(part)) => {
                Ok(part.is_empty() || bytes.windows(part.len()).any(|window| window == &**part))
            }
            (Self::Dict(dict), _) => Ok(dict.contains(&item.key()?)),
            (Self::Special(special), _) => special.contains(item),
            _ => Ok(self.iterate()?.position(item)?.is_some()),
        }
    }
}

impl List {
    pub fn position(&self, wanted: &Object) -> Outcome<Option<usize>> {
        if let (Some(values), Some(text)) = (self.data(), wanted.as_str()) {
            return Ok(values.iter().position(|value| value.as_str() == Some(text)));
        }
        for (index, item) in self.iter().enumerate() {
            if item.equals(wanted)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// Large integers lose digits as floats, so a tie is settled among integers.
fn exact_order(whole: i128, float: f64) -> Option<Ordering> {
    Some((whole as f64).partial_cmp(&float)?.then_with(|| whole.cmp(&(float as i128))))
}

fn first_difference(left: &List, right: &List) -> Outcome<Option<(Object, Object)>> {
    trail::deeper(|| {
        for (a, b) in left.iter().zip(right.iter()) {
            if !a.equals(&b)? {
                return Ok(Some((a, b)));
            }
        }
        Ok(None)
    })
}

fn same_entries(left: &Dict, right: &Dict) -> Outcome<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (key, value) in left.iter() {
        match right.get(&key) {
            Some(other) if value.equals(&other)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Sorts items by the key that comes with each. Equal ones keep their order, also in reverse.
pub fn sorted<T>(keyed: Vec<(Object, T)>, reverse: bool) -> Outcome<Vec<(Object, T)>> {
    let failure = RefCell::new(None);
    let order = |a: &(Object, T), b: &(Object, T)| match a.0.order(&b.0) {
        Ok(order) => Some(order.map_or(Ordering::Equal, |o| if reverse { o.reverse() } else { o })),
        Err(stop) => failure.replace(Some(stop)).and(None),
    };
    let sorted = sorted_by(keyed, &order);
    failure.take().map_or(Ok(sorted.unwrap_or_default()), Err)
}
