//! The controller's side of a task, as modules see it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_contract::{Arguments, Controller, Failure, Plan, Prompt, Task};
use converge_contract::{Declaration, registry};
use converge_lang::template::Templar;
use converge_lang::{Map, Node, NodeMap, Result, SourceFile, Value};
use converge_project::HostName;
use converge_project::lookups::{blocking, template_variables};
use converge_project::playbook::Keyword;
use converge_project::python::Callee;
use futures::FutureExt;
use futures::future::BoxFuture;

use super::route::Route;
use super::{Keywords, Site};
use crate::Event;
use crate::resume::Footprint;
use converge_host::Account;
use converge_host::ssh::SshOptions;

pub(super) struct TaskController {
    pub site: Arc<Site>,
    pub templar: Templar,
    pub host: HostName,
    pub delegate: Option<HostName>,
    pub footprint: Option<Arc<Footprint>>,
}

impl TaskController {
    fn route(&self) -> Route<'_> {
        let runner = &self.site.runner;
        Route {
            host: &self.host,
            templar: self.templar.clone(),
            keywords: Keywords::new(&self.site.task.frame, &self.templar),
            settings: &runner.project.settings,
            options: &runner.options,
        }
    }

    /// The `module_defaults` of a Python module or action plugin, by its full name.
    pub fn python_defaults(&self, name: &str) -> Result<NodeMap> {
        let (frame, python) = (&self.site.task.frame, self.site.runner.project.python());
        let is_own = |written: &str| python.module_name(written, frame).as_deref() == Some(name);
        self.defaults(is_own, |group| python.is_in_group(name, group))
    }

    /// The nearest entry for the module replaces outer ones whole, over that for its group.
    fn defaults(
        &self,
        is_own: impl Fn(&str) -> bool,
        is_group: impl Fn(&str) -> bool,
    ) -> Result<NodeMap> {
        let (mut of_group, mut own) = (None, None);
        for entry in self.site.task.frame.accumulated(Keyword::ModuleDefaults) {
            for (key, arguments) in self.mapping(&entry, "`module_defaults`")?.entries() {
                let name = key.as_str().unwrap_or_default();
                match name.strip_prefix("group/") {
                    Some(group) if is_group(group) => of_group = Some(arguments.clone()),
                    None if is_own(name) => own = Some(arguments.clone()),
                    _ => {}
                }
            }
        }
        let mut defaults = NodeMap::new();
        for arguments in of_group.iter().chain(&own) {
            defaults.update(&*self.mapping(arguments, "a module's defaults")?);
        }
        Ok(defaults)
    }

    /// A mapping that may be written as one template.
    fn mapping(&self, node: &Node, what: &str) -> Result<Arc<NodeMap>> {
        match node.as_str() {
            Some(_) => {
                Node::data(self.templar.render_or_omit(node)?).at(&node.span).expect_map(what)
            }
            None => node.expect_map(what),
        }
    }
}

impl Controller for TaskController {
    fn find(&self, subfolder: &str, name: &str) -> Result<PathBuf> {
        let path = self.site.task.frame.search_path().find(subfolder, name)?;
        if let Some(footprint) = &self.footprint {
            footprint.note_found(name, &path);
        }
        Ok(path)
    }

    fn playbook_dir(&self) -> &Path {
        self.site.task.frame.playbook_dir()
    }

    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        self.site.runner.project.files.read(path)
    }

    fn template(&self, path: &Path) -> Result<Arc<SourceFile>> {
        self.site.runner.project.files.template(path)
    }

    fn variables(&self, path: &Path) -> Result<Arc<NodeMap>> {
        self.site.runner.project.files.vars(path)
    }

    fn template_variables(&self, name: &str, path: &Path, destination: &str) -> NodeMap {
        let (scope, settings) = (&**self.templar.scope(), &self.site.runner.project.settings);
        // A template that cannot be looked at fails when it is read, with a better message.
        template_variables(name, path, Some(destination), scope, settings).unwrap_or_default()
    }

    fn module_defaults(&self, module: &Declaration) -> Result<NodeMap> {
        let is_own = |name: &str| {
            registry::find(name).is_some_and(|named| named.full_name() == module.full_name())
        };
        let is_group = |name: &str| {
            module
                .about
                .groups
                .iter()
                .any(|group| *group == name || group.rsplit('.').next() == Some(name))
                || self.site.runner.project.python().has_native_member(name, module)
        };
        self.defaults(is_own, is_group)
    }

    fn becoming(&self, user: &str) -> Result<Account> {
        self.route().becoming(Some(user))
    }

    fn ssh_options(&self) -> Result<SshOptions> {
        self.route().ssh()
    }

    fn python_interpreter(&self) -> Result<String> {
        let templar = match &self.delegate {
            Some(delegate) => self.site.variables.templar(Some(delegate))?,
            None => self.templar.clone(),
        };
        let chosen = templar.variable("ansible_python_interpreter")?.filter(Value::is_truthy);
        Ok(chosen.map_or_else(
            || self.site.runner.project.settings.interpreter_python.clone(),
            |name| name.to_string(),
        ))
    }

    fn forbids_syslog(&self) -> bool {
        self.site.runner.project.settings.no_target_syslog
    }

    fn fact_modules(&self) -> Vec<String> {
        self.site.runner.project.settings.facts_modules.clone()
    }

    fn plan_module<'a>(
        &'a self,
        name: &'a str,
        given: &'a Map,
        task: &'a Task,
    ) -> BoxFuture<'a, Result<Plan, Failure>> {
        Box::pin(async move {
            let (python, given_nodes) =
                (self.site.runner.project.python(), NodeMap::from_data(given));
            match blocking(|| python.callee(name, &given_nodes, &self.site.task.frame))? {
                Callee::Native(module) => module.plan_with(given, task).await,
                Callee::Python(module) => {
                    let layers = [&self.python_defaults(&module.name)?, &given_nodes];
                    let signature = &converge_python::DECLARATION.signature;
                    module
                        .plan(
                            Arguments::render(signature, &layers, &task.templar)?.unrendered(),
                            task,
                        )
                        .await
                }
            }
        })
    }

    fn note_poll(&self, id: &str) {
        if !self.site.is_unseen {
            self.site.runner.notify(Event::JobPolled {
                task: &self.site.info,
                host: &self.host,
                id,
            });
        }
    }

    fn prompt(&self, prompt: Prompt) -> BoxFuture<'_, Option<String>> {
        self.site.runner.ask(prompt).boxed()
    }
}
