//! The arguments of a filter or test, bound to parameter names as Python binds them.

use std::sync::Arc;

use crate::{Diagnostic, Map, Result, Value};

/// What stands in the brackets of a call. The input of a filter is not part of it.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub keywords: Map,
}

impl Arguments {
    pub fn new(positional: Vec<Value>, keywords: Map) -> Self {
        Self { positional, keywords }
    }

    /// Refuses any argument.
    pub fn none(self) -> Result<()> {
        self.bind([]).map(|[]| ())
    }

    /// Gives each name its argument, by position or by keyword, and refuses any that is left.
    pub fn bind<const N: usize>(mut self, names: [&'static str; N]) -> Result<[Argument; N]> {
        let given = self.positional.len();
        if given > N {
            return Err(Diagnostic::invalid(format!(
                "too many arguments: at most {N} expected, {given} given"
            )));
        }
        if let Some(name) = names.iter().take(given).find(|n| self.keywords.contains_key(**n)) {
            return Err(Diagnostic::invalid(format!("the argument `{name}` is given twice")));
        }
        let mut positional = std::mem::take(&mut self.positional).into_iter();
        let bound = names.map(|name| Argument {
            name,
            value: positional.next().or_else(|| self.keywords.take(name)),
        });
        match self.keywords.keys().next().map(Value::to_string) {
            Some(unknown) => Err(Diagnostic::invalid(format!("unknown argument `{unknown}`"))
                .suggest(&unknown, names)),
            None => Ok(bound),
        }
    }

    /// Takes out an argument that can only be given by keyword.
    pub fn keyword(&mut self, name: &'static str) -> Argument {
        Argument { name, value: self.keywords.take(name) }
    }

    /// Takes out every keyword argument but the `named` ones, as `**kwargs` does.
    pub fn other_keywords(&mut self, named: &[&str]) -> Self {
        let is_named = |key: &Value| key.as_str().is_some_and(|key| named.contains(&key));
        Self::new(Vec::new(), self.keywords.extract_if(.., |key, _| !is_named(key)).collect())
    }

    /// Takes out all positional arguments, as `*args` does.
    pub fn rest(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.positional)
    }
}

/// One parameter, with its argument if the call gave one.
#[derive(Clone, Debug)]
pub struct Argument {
    name: &'static str,
    pub value: Option<Value>,
}

impl Argument {
    pub fn required(self) -> Result<Value> {
        let name = self.name;
        self.value.ok_or_else(|| Diagnostic::invalid(format!("the argument `{name}` is missing")))
    }

    pub fn or(self, default: impl Into<Value>) -> Value {
        self.value.unwrap_or_else(|| default.into())
    }

    /// The argument, unless it is missing or null.
    pub fn given(&self) -> Option<&Value> {
        self.value.as_ref().filter(|value| !value.is_null())
    }

    /// The argument's truth, as Python's `if` sees it.
    pub fn flag(&self, default: bool) -> bool {
        self.value.as_ref().map_or(default, Value::is_truthy)
    }

    /// A string that must be given.
    pub fn text(&self) -> Result<Arc<str>> {
        let value = self.clone().required()?;
        value.as_shared_str().cloned().ok_or_else(|| self.mismatch("a string", &value))
    }

    pub fn optional_text(&self) -> Result<Option<Arc<str>>> {
        self.given().map(|_| self.text()).transpose()
    }

    pub fn text_or(&self, default: &str) -> Result<Arc<str>> {
        Ok(self.optional_text()?.unwrap_or_else(|| default.into()))
    }

    /// An integer that must be given. Booleans count, as in Python.
    pub fn int(&self) -> Result<i128> {
        let value = self.clone().required()?;
        (value.as_int().or(value.as_bool().map(i128::from)))
            .ok_or_else(|| self.mismatch("a whole number", &value))
    }

    pub fn optional_int(&self) -> Result<Option<i128>> {
        self.given().map(|_| self.int()).transpose()
    }

    /// A whole number that is not negative.
    pub fn optional_count(&self) -> Result<Option<usize>> {
        let out_of_range = |_| Diagnostic::invalid(format!("`{}` is out of range", self.name));
        self.optional_int()?.map(|number| usize::try_from(number).map_err(out_of_range)).transpose()
    }

    fn mismatch(&self, wanted: &str, value: &Value) -> Diagnostic {
        Diagnostic::invalid(format!("`{}` must be {wanted}, not {}", self.name, value.describe()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map;

    fn bind(positional: Vec<Value>, keywords: Map) -> Result<[Option<Value>; 2], String> {
        let bound = Arguments::new(positional, keywords).bind(["indent", "width"]);
        bound.map(|arguments| arguments.map(|a| a.value)).map_err(|error| error.message.clone())
    }

    #[test]
    fn binds_as_python_does() {
        let one = || vec![Value::Int(1)];
        assert_eq!(bind(one(), map! {"width" => 2}), Ok([Some(1.into()), Some(2.into())]));
        assert_eq!(bind(vec![], map! {"width" => 2}), Ok([None, Some(2.into())]));
        assert!(bind(one(), map! {"indent" => 2}).unwrap_err().contains("twice"));
        assert!(bind(one(), map! {"wdth" => 2}).unwrap_err().contains("unknown argument `wdth`"));
        assert!(bind(vec![Value::Null; 3], Map::new()).unwrap_err().contains("too many"));
    }
}
