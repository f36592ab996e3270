//! The files that a template includes, imports or extends.

use std::sync::Arc;

use minijinja::Value;

use super::bridge::receive;
use super::{Step, Unit};
use crate::template::compile::{Form, Reading, variable_prefix};
use crate::template::object::{Dict, Object, Outcome, Special};
use crate::template::place::Origin;
use crate::{Diagnostic, Kind};

#[derive(Clone, Copy)]
pub struct Inclusion {
    /// Whether the file sees the variables.
    pub has_context: bool,
    pub is_optional: bool,
}

/// An imported file: its macros and variables, and what it printed.
struct Module(Dict, Object);

impl Special for Module {
    fn type_name(&self) -> &'static str {
        "TemplateModule"
    }

    fn attribute(&self, name: &str) -> Option<Object> {
        self.0.get(&name.into())
    }

    fn as_result(&self) -> Option<Object> {
        self.text()
    }

    fn text(&self) -> Option<Object> {
        Some(if self.1.is_null() { "".into() } else { self.1.clone() })
    }
}

impl Step<'_> {
    fn isolation(&self, inclusion: Inclusion) -> u32 {
        self.unit.program.reading.isolation + u32::from(!inclusion.has_context)
    }

    /// Compiles the first of the named files that exists, and gives minijinja's name for it.
    pub(super) fn find(&self, names: &Object, inclusion: Inclusion) -> Outcome<Value> {
        let names =
            if let Object::List(list) = names { list.items()? } else { vec![names.clone()] };
        let templar = &self.render.templar;
        // As in Ansible, every name is looked for from the outermost template.
        let outermost =
            self.render.units.lock().first().and_then(|unit| unit.origin.file().cloned());
        for name in &names {
            let near = if self.is_salt() { self.unit.origin.file() } else { outermost.as_ref() };
            let near = near.map(|file| file.path());
            if let Some(file) = templar.lookups().find_template(name.expect_str()?, near)? {
                let options = self.unit.program.reading.options.clone();
                let reading =
                    Reading { form: Form::Part, options, isolation: self.isolation(inclusion) };
                let origin = Origin::File(file);
                let program = templar.engine().program(&origin, &reading)?;
                let name = Value::from(&program.name);
                let mut units = self.render.units.lock();
                if !units.iter().any(|unit| Arc::ptr_eq(&unit.program, &program)) {
                    units.push(Arc::new(Unit { program, origin }));
                }
                return Ok(name);
            }
        }
        if inclusion.is_optional {
            return Ok(Value::from(Vec::<Value>::new()));
        }
        let names = Vec::from_iter(names.iter().filter_map(Object::as_str)).join("` or `");
        Err(Diagnostic::new(Kind::NotFound, format!("cannot find the template `{names}`")).into())
    }

    /// Ends an import. `locals` are all that the file set.
    pub(super) fn module(&self, locals: &Value, inclusion: Inclusion) -> Outcome<Object> {
        let prefix = variable_prefix(self.isolation(inclusion));
        let exported = locals.try_iter().into_iter().flatten().filter_map(|key| {
            let name = key.as_str()?.strip_prefix(&prefix).filter(|name| !name.starts_with('_'))?;
            Some((name.into(), receive(&locals.get_item(&key).ok()?)))
        });
        Ok(Object::special(Module(exported.collect(), self.render.output.finish()?)))
    }
}
