//! Attributes, items, slices, lengths and iteration.

use std::sync::Arc;

use super::{Hole, List, Object, Outcome, Shape, fail};
use crate::template::python;

impl Object {
    /// `owner.name`: a method or attribute, or else an item.
    pub fn attribute(&self, name: &Arc<str>) -> Object {
        let key = Self::Str(name.clone());
        let found = self.own_attribute(name).or_else(|| self.own_item(&key));
        found.unwrap_or_else(|| self.missing(key))
    }

    /// `owner[key]`: an item, or else a method or attribute.
    pub fn item(&self, key: &Object) -> Outcome<Object> {
        if !matches!(self, Self::Hole(_)) {
            key.present()?;
        }
        let attribute = || if let Self::Str(name) = key { self.own_attribute(name) } else { None };
        Ok(self.own_item(key).or_else(attribute).unwrap_or_else(|| self.missing(key.clone())))
    }

    fn missing(&self, key: Object) -> Object {
        if let Self::Hole(_) = self { self.clone() } else { Hole::member(self, key) }
    }

    pub fn own_attribute(&self, name: &Arc<str>) -> Option<Object> {
        match self {
            _ if python::has_method(self, name) => {
                Some(Self::Method(Arc::new((self.clone(), name.clone()))))
            }
            Self::Special(special) => special.attribute(name),
            Self::List(list) if let Shape::Named(names) = list.shape() => {
                list.get(names.iter().position(|field| *field == &**name)?)
            }
            _ => python::attribute(self, name),
        }
    }

    pub fn own_item(&self, key: &Object) -> Option<Object> {
        let position = |length: usize| {
            let index = key.as_int()?;
            usize::try_from(if index < 0 { index + length as i128 } else { index }).ok()
        };
        match self {
            Self::Dict(dict) => dict.get(&key.key().ok()?),
            Self::List(list) => list.get(position(list.len())?),
            Self::Bytes(bytes) => Some(u32::from(*bytes.get(position(bytes.len())?)?).into()),
            Self::Str(text) | Self::Markup(text) => {
                Some(text.chars().nth(position(text.chars().count())?)?.to_string().into())
            }
            _ => None,
        }
    }

    /// `bounds` are the start, the stop and the step, each of which may be null.
    pub fn slice(&self, bounds: &[Object]) -> Outcome<Object> {
        Ok(match self {
            Self::Hole(_) => self.clone(),
            Self::List(list) => {
                List::from_slots(list.shape().derived(), sliced(&list.slots(), bounds)?).into()
            }
            Self::Bytes(bytes) => Self::Bytes(sliced(bytes, bounds)?.into()),
            Self::Str(text) | Self::Markup(text) => {
                String::from_iter(sliced(&Vec::from_iter(text.chars()), bounds)?).into()
            }
            _ => return self.mismatch("a list or a string to slice"),
        })
    }

    pub fn length(&self) -> Outcome<usize> {
        match self {
            Self::Str(text) | Self::Markup(text) => Ok(text.chars().count()),
            Self::Dict(dict) => Ok(dict.len()),
            Self::Bytes(bytes) => Ok(bytes.len()),
            _ => Ok(self.iterate()?.len()),
        }
    }

    pub fn is_iterable(&self) -> bool {
        use Object::{Blank, Bytes, Dict, List, Markup, Str};
        matches!(self, List(_) | Dict(_) | Str(_) | Markup(_) | Bytes(_) | Blank)
    }

    /// What a loop goes through: a list itself, a mapping's keys or a string's characters.
    pub fn iterate(&self) -> Outcome<List> {
        let items: Vec<Object> = match self {
            Self::List(list) => return Ok(list.clone()),
            Self::Dict(dict) => dict.keys().into_iter().map(Self::from_key).collect(),
            Self::Str(text) | Self::Markup(text) => {
                text.chars().map(|character| character.to_string().into()).collect()
            }
            Self::Bytes(bytes) => bytes.iter().map(|byte| u32::from(*byte).into()).collect(),
            Self::Blank => vec![],
            _ => return self.mismatch("a list, a mapping or a string"),
        };
        Ok(List::shaped(Shape::List, items))
    }

    /// All that [`Object::iterate`] gives, none of which may be missing.
    pub fn items(&self) -> Outcome<Vec<Object>> {
        self.iterate()?.items()
    }

    /// The items, of which there must be just `count`.
    pub fn unpack(&self, count: usize) -> Outcome<List> {
        let list = self.iterate()?;
        match list.len() {
            length if length == count => Ok(list),
            length => fail(format!("expected {count} values to unpack, not {length}")),
        }
    }

    pub fn pair(&self) -> Outcome<(Object, Object)> {
        let mut items = self.unpack(2)?.items()?.into_iter();
        Ok((items.next().unwrap_or(Self::Null), items.next().unwrap_or(Self::Null)))
    }
}

fn sliced<T: Clone>(items: &[T], bounds: &[Object]) -> Outcome<Vec<T>> {
    let bound = |index| {
        bounds.get(index).filter(|b: &&Object| !b.is_null()).map(Object::expect_int).transpose()
    };
    let (length, step) = (items.len() as i128, bound(2)?.unwrap_or(1));
    if step == 0 {
        return fail("the step of a slice cannot be zero");
    }
    let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    let within = |index: i128| (if index < 0 { index + length } else { index }).clamp(low, high);
    let (start, stop) = (bound(0)?.map_or(first, within), bound(1)?.map_or(last, within));
    let positions = std::iter::successors(Some(start), |index| index.checked_add(step))
        .take_while(|index| if step > 0 { *index < stop } else { *index > stop });
    Ok(positions.filter_map(|index| items.get(index as usize).cloned()).collect())
}
