//! The variable `salt`, through which a template finds Salt's functions and calls them.

use std::sync::Arc;

use crate::template::object::{Args, Hole, Object, Outcome, Special, fail};
use crate::template::{PluginKind, Templar};

/// `salt`, `salt.pillar`, `salt.pillar.get` or `salt['pillar.get']`.
struct Functions {
    templar: Templar,
    name: Arc<str>,
}

pub fn named(templar: &Templar, name: &str) -> Object {
    Object::special(Functions { templar: templar.clone(), name: name.into() })
}

impl Functions {
    /// A hole if there is none. That is not merely undefined if Salt would have had the function.
    fn find(&self, part: &str) -> Object {
        let name = if self.name.is_empty() { part.into() } else { format!("{}.{part}", self.name) };
        match self.templar.lookups().check_function(&name) {
            Ok(()) => named(&self.templar, &name),
            Err(error) => Object::Hole(Hole::from(error)),
        }
    }

    fn get(&self, args: Args) -> Outcome<Object> {
        let [key, default] = args.bind(["key", "default"])?;
        let found = self.find(Args::required(key, "key")?.expect_str()?);
        Ok(if found.is_undefined() { default.unwrap_or(Object::Null) } else { found })
    }
}

impl Special for Functions {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn attribute(&self, part: &str) -> Option<Object> {
        Some(self.find(part))
    }

    fn contains(&self, item: &Object) -> Outcome<bool> {
        let name = item.expect_str()?;
        let found = self.find(name);
        let is_function = name.contains('.') || !self.name.is_empty();
        Ok(is_function && !found.is_undefined() && found.present().map(|_| true)?)
    }

    fn methods(&self) -> &'static [&'static str] {
        if self.name.is_empty() { &["get"] } else { &[] }
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call_method(&self, method: &str, args: Args) -> Outcome<Object> {
        if method == "get" {
            return self.get(args);
        }
        super::apply(&self.templar, PluginKind::Module, &self.name, &Object::Null, args)?
            .map_or_else(|| fail(format!("`{}` cannot be called", self.name)), Ok)
    }
}
