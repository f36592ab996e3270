//! One task's loop and arguments, and the controller's files that it reads.

use std::path::Path;

use converge_contract::{Declaration, Syntax, registry};
use converge_lang::template::PluginKind;
use converge_lang::{Diagnostic, Node, NodeMap};

use super::known::known_values;
use super::templates::delimiters;
use super::{Linter, Use};
use crate::playbook::{Action, Keyword, ModuleCall, Task};

impl Linter<'_> {
    pub(super) fn call(&mut self, task: &Task) {
        if let Some(repeat) = &task.repeat {
            self.templates_in(&repeat.terms);
            if let Some(name) = &repeat.lookup {
                self.lookup(name, &repeat.terms.span);
            }
        }
        match &task.action {
            Action::Module(call) => self.module_call(task, call),
            Action::Templated(written) => {
                for node in written.args.iter().chain([&written.name]) {
                    self.templates_in(node);
                }
            }
            Action::IncludeTasks(request) => self.templates_in(&request.file),
            Action::IncludeRole(request) => self.templates_in(&request.options),
            Action::Meta(_) => {}
        }
    }

    fn module_call(&mut self, task: &Task, call: &ModuleCall) {
        for node in &call.templated_args {
            self.templates_in(node);
        }
        let python = self.project.python().module_for(call, &call.args, &task.frame);
        let (Some(module), Ok(None)) = (call.module, &python) else {
            for (_, value) in call.args.entries() {
                self.templates_in(value);
            }
            let error = python.err().or(call.stray_words.clone()).map(|error| error.at(&call.span));
            let (name, span) = (call.name.clone(), call.span.clone());
            return self.found.uses.push(Use { kind: PluginKind::Module, name, span, error });
        };
        let name = module.short_name();
        for (key, value) in call.args.entries() {
            self.templates_in(key);
            match key.as_str().and_then(|key| module.signature.find(key)).map(|it| it.syntax) {
                Some(Syntax::Conditions) => self.conditions(value),
                Some(Syntax::Expression) if value.is_literal() && value.as_str().is_some() => {
                    self.conditions(value);
                }
                _ => self.templates_in(value),
            }
        }
        let (signature, errors) = (&module.signature, &mut self.found.errors);
        errors.extend(signature.wrong_arguments(name, &call.args, self.project.warnings()));
        errors.extend(call.stray_words.clone());
        errors.extend(wrongly_passed_on(module, &call.args));
        let has_defaults = task.frame.nearest_first(Keyword::ModuleDefaults).next().is_some();
        if call.templated_args.is_empty() && !has_defaults {
            errors.extend(signature.missing_arguments(name, &call.args, &call.span));
        }
        self.source(task, call, module);
    }

    fn source(&mut self, task: &Task, call: &ModuleCall, module: &Declaration) {
        let mut params = module.signature.params.iter();
        let source = params.find_map(|param| Some((param.name, param.source_folder?)));
        let Some((param, subfolder)) = source else { return };
        let may_be = |param: &str, wanted: bool| {
            call.args.get(param).is_some_and(|flag| flag.unrendered().to_flag() != Some(!wanted))
        };
        let may_be_remote =
            subfolder == "files" && (may_be("remote_src", true) || may_be("copy", false));
        let Some(node) = call.args.get(param).filter(|_| !may_be_remote) else { return };
        let Some(names) = known_values(self.project, task, node) else {
            if subfolder == "templates" {
                self.seen.delimiters.extend(delimiters(&call.args));
                self.open_folder(&task.frame, subfolder);
            }
            return;
        };
        for name in names.iter().filter_map(|name| name.as_str()) {
            match task.frame.search_path().find(subfolder, name.trim_end_matches('\n')) {
                Ok(path) => self.source_file(&path, subfolder, call),
                Err(error) => self.missing_source(error, name, node, task, subfolder),
            }
        }
    }

    fn source_file(&mut self, path: &Path, subfolder: &str, call: &ModuleCall) {
        match (subfolder, delimiters(&call.args)) {
            ("vars", _) => self.vars_file(path),
            ("templates", Some(options)) => self.template_file(path, &[options]),
            _ => drop(self.seen.files.insert(path.to_owned())),
        }
    }

    /// An earlier task may make a file outside the project, and a condition may ask if it is there.
    fn missing_source(
        &mut self,
        error: Diagnostic,
        name: &str,
        node: &Node,
        task: &Task,
        subfolder: &str,
    ) {
        let search = task.frame.search_path();
        let places = search.places(subfolder, name);
        let folders = places.iter().filter_map(|place| place.parent());
        let siblings =
            folders.flat_map(|folder| crate::files::vars::names_in(folder).unwrap_or_default());
        let error = error.at(&node.span).suggest(name.rsplit('/').next().unwrap_or(name), siblings);
        let excuses = [Keyword::When, Keyword::IgnoreErrors, Keyword::FailedWhen];
        let is_excused = excuses.iter().any(|keyword| task.frame.own(*keyword).is_some());
        let is_inside = search.folders().iter().any(|folder| Path::new(name).starts_with(folder));
        let is_outside = name.starts_with(['/', '~']) && !is_inside;
        if is_outside || is_excused && subfolder != "templates" {
            self.warn(error.hint("the task fails unless it is skipped or the file is made first"));
        } else {
            self.found.errors.push(error);
        }
    }
}

fn wrongly_passed_on(module: &Declaration, args: &NodeMap) -> Vec<Diagnostic> {
    let name = module.short_name();
    if !module.about.passes_on {
        return Vec::new();
    }
    let relatives = registry::all().filter(|(_, other)| other.about.domain == module.about.domain);
    let params = relatives.flat_map(|(_, relative)| &relative.signature.params);
    let known: Vec<_> =
        params.flat_map(|param| param.aliases.iter().chain([&param.name])).collect();
    let unknown = |(key, _): (&Node, &Node)| {
        let written = key.as_str().filter(|text| key.is_literal() && !known.contains(&text))?;
        let message = format!("no module that `{name}` calls has a parameter `{written}`");
        Some(Diagnostic::invalid(message).at(&key.span).suggest(written, &known))
    };
    args.entries().filter_map(unknown).collect()
}
