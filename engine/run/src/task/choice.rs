//! Whether a task runs a native module or a Python one, and with which arguments.

use std::sync::Arc;

use converge_contract::Declaration;
use converge_contract::{Arguments, Controller};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, NodeMap, Result, Value};
use converge_project::lookups::blocking;
use converge_project::playbook::ModuleCall;
use converge_python::{self as python, PythonModule};

use super::TaskContext;

pub(super) struct Choice {
    /// For a Python module, the one that stands for all of them.
    pub module: &'static Declaration,
    pub python: Option<Arc<PythonModule>>,
    pub arguments: NodeMap,
}

impl TaskContext<'_> {
    pub(super) fn choose(&self, call: &ModuleCall) -> Result<Choice> {
        let (frame, python) = (&self.site.task.frame, self.site.runner.project.python());
        let find = |arguments| {
            blocking(|| python.module_for(call, arguments, frame))
                .map_err(|error| error.at(&call.span))
        };
        let controller = self.controller()?;
        if let Some(module) = call.module {
            call.stray_words.clone().map_or(Ok(()), Err)?;
            let arguments =
                self.render_arguments(module, call, controller.module_defaults(module)?)?;
            let is_plain =
                module.signature.lacked(&arguments).is_empty() && !python.is_forced(module);
            let found = if is_plain { None } else { find(&arguments)? };
            let module = if found.is_some() { &python::DECLARATION } else { module };
            return Ok(Choice { module, python: found, arguments });
        }
        let found = find(&call.args)?;
        call.stray_words.clone().map_or(Ok(()), Err)?;
        let name = found.as_ref().map_or("", |found| &found.name);
        let is_own = |written: &str| python.module_name(written, frame).as_deref() == Some(name);
        let defaults = controller.defaults(is_own, |group| python.is_in_group(name, group))?;
        let arguments = self.render_arguments(&python::DECLARATION, call, defaults)?;
        Ok(Choice { module: &python::DECLARATION, python: found, arguments })
    }

    pub(super) fn render_arguments(
        &self,
        module: &Declaration,
        call: &ModuleCall,
        defaults: NodeMap,
    ) -> Result<NodeMap> {
        let mut layers = vec![defaults];
        for node in &call.templated_args {
            match self.templar.render_or_omit(node)? {
                Some(Value::Map(arguments)) => layers.push(NodeMap::from_data(&arguments)),
                None | Some(Value::Null) => {}
                Some(other) => {
                    let message = format!(
                        "the arguments of `{}` must be a mapping, not {}",
                        call.name,
                        other.describe()
                    );
                    return Err(Diagnostic::invalid(message).at(&node.span));
                }
            }
        }
        let layers: Vec<_> = layers.iter().chain([&*call.args]).collect();
        let render = |templar: &Templar| Arguments::render(&module.signature, &layers, templar);
        if module.about.sets.is_some() {
            return self
                .render_steering(&self.templar, render, |arguments| arguments.unrendered().into());
        }
        let mut arguments = render(&self.templar)?;
        arguments.update(&self.dry_time_limits(module, call)?);
        Ok(arguments)
    }
}
