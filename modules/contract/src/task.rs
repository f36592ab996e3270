//! What a module is given to plan with.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use converge_host::Prompt;
use converge_host::Reader;
use converge_lang::template::{FileOptions, Templar};
use converge_lang::{Diagnostic, Map, NodeMap, Result, SourceFile, Span, Warnings, secrets};
use futures::future::BoxFuture;
use parking_lot::Mutex;

use super::{Declaration, Failure, Plan, registry};

/// One task on one host. Cheap to clone, so that an apply step can keep it and plan again.
#[derive(Clone)]
pub struct Task {
    pub host: Reader,
    /// The host's name in the inventory.
    pub host_name: Arc<str>,
    /// The name in `delegate_to`, whose connection `host` then is.
    pub delegate: Option<Arc<str>>,
    pub templar: Templar,
    pub controller: Arc<dyn Controller>,
    /// Where the task is written.
    pub span: Span,
    /// Whether diffs are shown, and so whether a file's old content is worth reading.
    pub wants_diff: bool,
    /// Whether the playbook reads the result, and so whether a costly value is worth working out.
    /// `-v` has no part in it.
    pub wants_values: bool,
    pub verbosity: u8,
    /// The `no_log` keyword.
    pub is_hidden: bool,
    /// Only for a program that writes even when it is asked to read. A plan must not depend on it.
    pub is_dry_run: bool,
    /// The `async` keyword.
    pub background: Option<Background>,
    /// What [`Task::warn`] has said, for the result's `warnings`.
    pub warned: Arc<Mutex<Vec<String>>>,
    /// Whether [`Task::draw_on`] has met a private file.
    pub has_private_source: Arc<AtomicBool>,
}

#[derive(Clone, Debug)]
pub struct Background {
    pub limit: Duration,
    /// `None` is `poll: 0`: start the job and go on.
    pub poll: Option<Duration>,
}

impl Task {
    pub fn warnings(&self) -> &Warnings {
        self.templar.engine().warnings()
    }

    /// A fact that is text, such as `pkg_mgr`, if it has been gathered.
    pub fn fact(&self, name: &str) -> Result<Option<String>> {
        let facts = self.templar.variable("ansible_facts")?;
        Ok(facts.and_then(|facts| Some(facts.get(name)?.as_str()?.to_owned())))
    }

    /// The programs to try where no Python is named, in Ansible's order.
    pub fn python_candidates(&self) -> Result<Vec<String>> {
        const USUAL: &str = "python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 \
                             /usr/bin/python3 python3";
        Ok(match self.templar.variable("ansible_interpreter_python_fallback")? {
            Some(names) => names.one_or_many().iter().map(ToString::to_string).collect(),
            None => USUAL.split_whitespace().map(String::from).collect(),
        })
    }

    /// Renders a template of the controller. A mistake in it is not a result that `failed_when` could accept.
    pub fn render(
        &self,
        path: &Path,
        variables: NodeMap,
        options: &FileOptions,
    ) -> Result<String, Failure> {
        self.draw_on(path);
        let source = self.controller.template(path);
        if self.is_hidden
            && let Ok(file) = &source
        {
            file.forbid_quoting();
        }
        let text =
            source.and_then(|file| self.templar.with_vars(variables).render_file(&file, options));
        text.map_err(|error| Failure::from(error).aborted())
    }

    /// Notes that content is taken from this file of the controller. A diff shows no more than it would.
    pub fn draw_on(&self, path: &Path) {
        self.has_private_source.fetch_or(secrets::is_private_file(path), Ordering::Relaxed);
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.warn_of(Diagnostic::invalid(message.into().replace("\r\n", "\n")));
    }

    /// Warns the user, and adds to the result's `warnings`.
    pub fn warn_of(&self, warning: Diagnostic) {
        let message = warning.message.clone();
        self.warnings().warn(warning.at(&self.span));
        let mut warned = self.warned.lock();
        if !warned.contains(&message) {
            warned.push(message);
        }
    }
}

/// The controller's side of a task: the project's files, and the user's terminal.
pub trait Controller: Send + Sync {
    /// Finds a file or folder from the task's role and playbook. `subfolder` is such as `files`.
    fn find(&self, subfolder: &str, name: &str) -> Result<PathBuf>;

    /// What relative destinations on the controller are relative to.
    fn playbook_dir(&self) -> &Path;

    /// A file's content, decrypted if it is a vault.
    fn read(&self, path: &Path) -> Result<Arc<[u8]>>;

    fn template(&self, path: &Path) -> Result<Arc<SourceFile>>;

    fn variables(&self, path: &Path) -> Result<Arc<NodeMap>>;

    /// `template_path`, `ansible_managed` and the like, for a template written as `name`.
    fn template_variables(&self, name: &str, path: &Path, destination: &str) -> NodeMap;

    /// The task's `module_defaults` for another module.
    fn module_defaults(&self, module: &Declaration) -> Result<NodeMap>;

    /// The Python that the inventory or the settings choose for the host that the task runs on.
    fn python_interpreter(&self) -> Result<String>;

    /// Whether the settings forbid a Python module to write to the host's log.
    fn forbids_syslog(&self) -> bool;

    /// How the task would become this user.
    fn becoming(&self, user: &str) -> Result<converge_host::Account>;

    /// How the controller would log in to the task's own host, even if the task is delegated.
    fn ssh_options(&self) -> Result<converge_host::ssh::SshOptions>;

    /// The modules that gather facts, as the settings name them.
    fn fact_modules(&self) -> Vec<String> {
        Vec::new()
    }
    /// Plans a module, native or not, on behalf of the task's own. `given` outranks its `module_defaults`.
    fn plan_module<'a>(
        &'a self,
        name: &'a str,
        given: &'a Map,
        task: &'a Task,
    ) -> BoxFuture<'a, Result<Plan, Failure>> {
        Box::pin(async move {
            let missing = || Failure::new(format!("there is no module named `{name}`"));
            registry::find(name).ok_or_else(missing)?.plan_with(given, task).await
        })
    }
    /// Tells that the task's job is still running.
    fn note_poll(&self, _id: &str) {}
    /// Asks the user. `None` if there is no terminal to ask on.
    fn prompt(&self, prompt: Prompt) -> BoxFuture<'_, Option<String>>;
}
