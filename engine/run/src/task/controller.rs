//! The controller's side of a task, as modules see it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_contract::{Controller, Prompt};
use converge_contract::{Declaration, registry};
use converge_lang::template::Templar;
use converge_lang::{Node, NodeMap, Result, SourceFile, Value};
use converge_project::HostName;
use converge_project::lookups::template_variables;
use converge_project::playbook::Keyword;
use futures::FutureExt;
use futures::future::BoxFuture;

use super::route::Route;
use super::{Keywords, Site};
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

    /// The nearest entry for the module replaces outer ones whole, over that for its group.
    pub fn defaults(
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

    fn prompt(&self, prompt: Prompt) -> BoxFuture<'_, Option<String>> {
        self.site.runner.ask(prompt).boxed()
    }
}
