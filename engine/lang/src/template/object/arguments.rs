//! The arguments of a call, while they are still objects.

use std::sync::Arc;

use super::{Dict, Object, Outcome, fail};
use crate::library::Arguments;
use crate::{Map, Value};

#[derive(Clone, Default)]
pub struct Args {
    pub positional: Vec<Object>,
    pub keywords: Vec<(Arc<str>, Object)>,
}

impl Args {
    pub fn all(&self) -> impl Iterator<Item = &Object> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    /// Fails if any argument is a hole.
    pub fn present(&self) -> Outcome<()> {
        self.all().try_for_each(|argument| argument.present().map(drop))
    }

    pub fn add_keyword(&mut self, name: Arc<str>, value: Object) -> Outcome<()> {
        if self.keywords.iter().any(|(known, _)| *known == name) {
            return fail(format!("the argument `{name}` is given twice"));
        }
        self.keywords.push((name, value));
        Ok(())
    }

    pub fn take_keyword(&mut self, name: &str) -> Option<Object> {
        let index = self.keywords.iter().position(|(known, _)| &**known == name)?;
        Some(self.keywords.remove(index).1)
    }

    pub fn take_first(&mut self) -> Option<Object> {
        (!self.positional.is_empty()).then(|| self.positional.remove(0))
    }

    pub fn take_positional(&mut self) -> Vec<Object> {
        std::mem::take(&mut self.positional)
    }

    pub fn take_keywords(&mut self) -> Dict {
        self.keywords.drain(..).map(|(name, value)| (name.into(), value)).collect()
    }

    /// Refuses any argument.
    pub fn none(self) -> Outcome<()> {
        self.bind([]).map(|[]| ())
    }

    /// Gives each name its argument, by position or by keyword, and refuses any that is left.
    pub fn bind<const N: usize>(self, names: [&'static str; N]) -> Outcome<[Option<Object>; N]> {
        if self.keywords.is_empty() && self.positional.len() <= N {
            let mut positional = self.positional.into_iter();
            return Ok(names.map(|_| positional.next()));
        }
        // The binder of plain values does the work, on the arguments' numbers.
        let count = self.positional.len();
        let keywords = self.keywords.iter().map(|(name, _)| name.clone()).zip(count..).collect();
        let bound = Arguments::new((0..count).map(Value::from).collect(), keywords).bind(names)?;
        Ok(bound.map(|number| self.all().nth(number.value?.as_int()? as usize).cloned()))
    }

    /// As [`Args::bind`], where every argument must be given.
    pub fn require<const N: usize>(self, names: [&'static str; N]) -> Outcome<[Object; N]> {
        let bound = self.bind(names)?;
        for (argument, name) in bound.iter().zip(names) {
            Self::required(argument.clone(), name)?;
        }
        Ok(bound.map(|argument| argument.unwrap_or(Object::Null)))
    }

    pub fn required(argument: Option<Object>, name: &str) -> Outcome<Object> {
        argument.map_or_else(|| fail(format!("the argument `{name}` is missing")), Ok)
    }

    /// The argument, unless it is missing or null.
    pub fn given(argument: Option<Object>) -> Option<Object> {
        argument.filter(|argument| !argument.is_null())
    }

    pub fn flag(argument: Option<Object>, default: bool) -> Outcome<bool> {
        argument.map_or(Ok(default), |argument| argument.is_truthy())
    }

    /// For functions of plain values.
    pub fn plain(self) -> Outcome<Arguments> {
        self.converted(Object::plain)
    }

    pub fn converted(
        self,
        mut convert: impl FnMut(&Object) -> Outcome<Value>,
    ) -> Outcome<Arguments> {
        let positional = self.positional.iter().map(&mut convert).collect::<Outcome<_>>()?;
        let keywords = self.keywords.into_iter().map(|(name, value)| Ok((name, convert(&value)?)));
        Ok(Arguments::new(positional, keywords.collect::<Outcome<Map>>()?))
    }
}
