//! Whether a task runs a native module or a Python one, and with which arguments.

use converge_contract::Declaration;
use converge_contract::{Arguments, Controller};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, NodeMap, Result, Value};
use converge_project::lookups::blocking;
use converge_project::playbook::ModuleCall;
use converge_project::python::{ActionPlugin, PythonTask};
use converge_python as python;

use super::TaskContext;

#[derive(Clone)]
pub(super) struct Choice {
    /// For a Python module, the one that stands for all of them.
    pub module: &'static Declaration,
    pub python: Option<PythonTask>,
    pub arguments: NodeMap,
}

impl TaskContext<'_> {
    pub(super) fn choose(&self, call: &ModuleCall) -> Result<Choice> {
        if let Some(known) = self.choice.get() {
            return Ok(known.clone());
        }
        let choice = self.choose_afresh(call)?;
        Ok(self.choice.get_or_init(|| choice).clone())
    }

    fn choose_afresh(&self, call: &ModuleCall) -> Result<Choice> {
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
        let defaults = controller.python_defaults(found.as_ref().map_or("", PythonTask::name))?;
        let arguments = match &found {
            Some(PythonTask::Action(plugin)) => {
                self.plugin_arguments(plugin, call.clone(), defaults)?
            }
            _ => self.python_arguments(call, defaults)?,
        };
        Ok(Choice { module: &python::DECLARATION, python: found, arguments })
    }

    fn python_arguments(&self, call: &ModuleCall, defaults: NodeMap) -> Result<NodeMap> {
        call.stray_words.clone().map_or(Ok(()), Err)?;
        self.render_arguments(&python::DECLARATION, call, defaults)
    }

    /// The author's own strings stay theirs, since a plugin may evaluate them.
    fn plugin_arguments(
        &self,
        plugin: &ActionPlugin,
        call: ModuleCall,
        defaults: NodeMap,
    ) -> Result<NodeMap> {
        let call = if plugin.takes_words { call.with_words_as("_raw_params") } else { call };
        let render = || Ok(self.python_arguments(&call, defaults)?.unrendered().into());
        let arguments = Templar::keeping_authorship(&call.span, render)?.expect_map("arguments")?;
        Ok(NodeMap::clone(&arguments))
    }

    pub(super) fn render_arguments(
        &self,
        module: &Declaration,
        call: &ModuleCall,
        defaults: NodeMap,
    ) -> Result<NodeMap> {
        self.delegate()?;
        self.delegation.begin();
        let mut layers = vec![defaults];
        for node in &call.templated_args {
            // The author's own strings stay theirs, so that they can be evaluated.
            if module.about.asserts
                && let Some(arguments) = self.templar.render_loop(node)?.as_map()
            {
                layers.push(NodeMap::clone(&arguments));
                continue;
            }
            let (rendered, omitted) = self.templar.render_with_omitted_keys(node)?;
            for name in omitted.iter().filter_map(Value::as_str) {
                layers.iter_mut().for_each(|lower| _ = lower.remove(name));
            }
            match rendered {
                Some(Value::Map(arguments)) => layers.push(NodeMap::from_data(&arguments)),
                None | Some(Value::Null) => {}
                Some(other) => {
                    let message = format!(
                        "the arguments of `{}` must resolve to a `dict`, not {}",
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
