//! Macros: minijinja runs the body, after the arguments are bound here as Jinja binds them.

use std::sync::Arc;

use minijinja::{State, Value};

use super::Step;
use super::bridge::carry;
use crate::template::object::{Args, Hole, Object, Outcome, Special, fail};
use crate::template::trail;

pub struct Signature {
    name: Arc<str>,
    parameters: Vec<Arc<str>>,
    /// How many of the parameters have no default.
    required: usize,
    /// Those of `caller`, `varargs` and `kwargs` that the body reads, and so takes.
    implicit: Vec<&'static str>,
}

impl Signature {
    pub fn new(name: &str, parameters: &[&str], required: usize, read_names: &[String]) -> Self {
        let mut implicit = vec!["caller", "varargs", "kwargs"];
        implicit.retain(|name| {
            !parameters.contains(name) && read_names.iter().any(|read| read == name)
        });
        let parameters = parameters.iter().map(|name| Arc::from(*name)).collect();
        Self { name: name.into(), parameters, required, implicit }
    }

    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|name| &**name).chain(self.implicit.iter().copied())
    }

    /// A value for each of [`Signature::all_names`]. The body fills in the defaults.
    fn bind(&self, mut args: Args) -> Outcome<Vec<Value>> {
        let missing = |name: &str| {
            Hole::undefined(format!("the macro `{}` was given no `{name}`", self.name))
        };
        let mut values = vec![];
        for (index, name) in self.parameters.iter().enumerate() {
            let given = args.take_first().or_else(|| args.take_keyword(name));
            let value = given.or_else(|| (index < self.required).then(|| missing(name)));
            values.push(value.map_or(Value::UNDEFINED, carry));
        }
        for name in &self.implicit {
            values.push(carry(match *name {
                "varargs" => Object::tuple(args.take_positional()),
                "kwargs" => args.take_keywords().into(),
                _ => args.take_keyword(name).unwrap_or_else(|| missing(name)),
            }));
        }
        match (args.keywords.first(), args.positional.is_empty()) {
            (Some((name, _)), _) => {
                fail(format!("the macro `{}` has no place for `{name}`", self.name))
            }
            (None, false) => fail(format!("too many arguments for the macro `{}`", self.name)),
            (None, true) => Ok(values),
        }
    }
}

pub struct Macro {
    signature: Arc<Signature>,
    body: Value,
}

impl Macro {
    pub fn new(signature: &Arc<Signature>, body: &Value) -> Self {
        Self { signature: signature.clone(), body: body.clone() }
    }
}

impl Special for Macro {
    fn type_name(&self) -> &'static str {
        "Macro"
    }

    fn attribute(&self, name: &str) -> Option<Object> {
        let takes = |name| Some(self.signature.implicit.contains(&name).into());
        match name {
            "name" => Some(self.signature.name.clone().into()),
            "arguments" => {
                Some(Object::tuple(self.signature.parameters.iter().cloned().map(Object::Str)))
            }
            "caller" => takes("caller"),
            "catch_varargs" => takes("varargs"),
            "catch_kwargs" => takes("kwargs"),
            _ => None,
        }
    }

    fn is_callable(&self) -> bool {
        true
    }
}

impl Step<'_> {
    pub(super) fn call_macro(
        &self,
        state: &mut State,
        definition: &Macro,
        args: Args,
    ) -> Outcome<Object> {
        let values = definition.signature.bind(args)?;
        self.capture(|| definition.body.call(state, &values))
    }

    /// What is printed while minijinja runs a macro or block.
    pub(super) fn capture<T>(
        &self,
        run: impl FnOnce() -> Result<T, minijinja::Error>,
    ) -> Outcome<Object> {
        let run = || run().map(drop).map_err(|error| self.render.explain(&error));
        self.render.output.capture(|| trail::deeper(run))
    }
}
