//! A module, declared once: validation, `converge doc` and the reference page all read this.

use converge_lang::arguments::FreeForm;
use converge_lang::{Map, NodeMap};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::{Arguments, Params, Plan, Result, Signature, Task, paths};
use crate::background;

pub trait Module: Params + Described + Send + 'static {
    /// Looks at the host, in one round trip if nothing is to change, and says what would happen.
    fn plan(self, task: &Task) -> impl Future<Output = Result<Plan>> + Send;
}

/// Derived from `#[module(...)]` and the struct's doc comment.
pub trait Described {
    fn about() -> About;
}

#[derive(Default)]
pub struct About {
    /// Full names, the current one first. The last part of each is a short name.
    pub names: Vec<&'static str>,
    pub help: &'static str,
    /// The parameter that takes a task's bare words, and which words those are.
    pub free_form: Option<(&'static str, FreeForm)>,
    pub returns: Vec<&'static str>,
    pub groups: Vec<&'static str>,
    pub stand_in: Option<&'static str>,
    pub on_controller: bool,
    pub once: bool,
    pub no_check_mode: bool,
    pub foreseeable: bool,
    pub one_command: bool,
    pub only_reads: bool,
    pub boundless: bool,
}

impl About {
    pub fn new(help: &'static str) -> Self {
        Self { help, ..Self::default() }
    }

    #[must_use]
    pub fn name(mut self, full_name: &'static str) -> Self {
        self.names.push(full_name);
        self
    }

    /// Words that are not `key=value` go to this parameter.
    #[must_use]
    pub fn free_form(self, param: &'static str) -> Self {
        Self { free_form: Some((param, FreeForm::Words)), ..self }
    }

    /// The task's text is a command line for this parameter, which keeps its own `key=value`s.
    #[must_use]
    pub fn command_line(self, param: &'static str) -> Self {
        Self { free_form: Some((param, FreeForm::Command)), ..self }
    }

    /// The keys of its result, besides `changed` and `failed`.
    #[must_use]
    pub fn returns(self, keys: &[&'static str]) -> Self {
        Self { returns: keys.to_vec(), ..self }
    }

    /// A group that `module_defaults` can name, such as `community.docker.docker`.
    #[must_use]
    pub fn group(mut self, name: &'static str) -> Self {
        self.groups.push(name);
        self
    }

    /// Says which part has been tested only against a stand-in, or not at all.
    #[must_use]
    pub fn stand_in(self, what: &'static str) -> Self {
        Self { stand_in: Some(what), ..self }
    }

    /// It never touches the host, so the host's connection settings are not even read.
    #[must_use]
    pub fn on_controller(self) -> Self {
        Self { on_controller: true, ..self }
    }

    /// Its plan may be made early, for look-ahead: planning has no side effect and does not wait,
    /// and it changes things only through its `Writer`.
    #[must_use]
    pub fn foreseeable(self) -> Self {
        Self { foreseeable: true, ..self }
    }

    /// It is foreseeable, and all that it does is to run one command.
    #[must_use]
    pub fn one_command(self) -> Self {
        Self { one_command: true, ..self.foreseeable().boundless() }
    }

    /// It changes nothing, and affects later tasks only through the variables that it names.
    #[must_use]
    pub fn only_reads(self) -> Self {
        Self { only_reads: true, ..self }
    }

    /// Its unknown effects may be anything anywhere, and not only what its arguments name.
    #[must_use]
    pub fn boundless(self) -> Self {
        Self { boundless: true, ..self }
    }

    /// It runs for the first host of a batch only.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Check mode reports it as skipped, as Ansible does. Its plan is still made and shown.
    #[must_use]
    pub fn no_check_mode(self) -> Self {
        Self { no_check_mode: true, ..self }
    }
}

type Planner = for<'a> fn(Arguments, &'a Task) -> BoxFuture<'a, Result<Plan>>;

pub struct Declaration {
    pub about: About,
    pub signature: Signature,
    planner: Planner,
}

pub fn declare<M: Module>() -> Declaration {
    let planner: Planner =
        |mut arguments, task| async move { M::take(&mut arguments)?.plan(task).await }.boxed();
    Declaration { about: M::about(), signature: M::signature(), planner }
}

impl Declaration {
    pub fn full_name(&self) -> &'static str {
        self.about.names.first().copied().unwrap_or_default()
    }

    pub fn short_name(&self) -> &'static str {
        self.full_name().rsplit('.').next().unwrap_or_default()
    }

    /// Every name that a task may call it by. Ansible redirects `ansible.builtin.NAME` too.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        self.about.names.iter().flat_map(|full| {
            let short = full.rsplit('.').next().unwrap_or(full);
            let others = ["", "ansible.builtin.", "ansible.legacy."].map(|p| format!("{p}{short}"));
            others.into_iter().chain([(*full).to_owned()])
        })
    }

    /// Renders and checks what a task wrote. `layers` are lowest first: defaults, then its own.
    pub fn arguments(&self, layers: &[&NodeMap], task: &Task) -> Result<Arguments> {
        let rendered = Arguments::render(&self.signature, layers, &task.templar)?;
        Arguments::bind(&self.signature, self.short_name(), &rendered, task.warnings())
    }

    pub fn plan<'a>(&'a self, arguments: Arguments, task: &'a Task) -> BoxFuture<'a, Result<Plan>> {
        async move { background::adapt(self.plan_in_foreground(arguments, task).await?, task).await }.boxed()
    }

    async fn plan_in_foreground(&self, mut arguments: Arguments, task: &Task) -> Result<Plan> {
        paths::expand_all(&self.signature, &mut arguments, &task.host).await?;
        let mut plan = (self.planner)(arguments.clone(), task).await?;
        if !plan.effects.is_empty() {
            let (planner, task) = (self.planner, task.clone());
            plan.replan = Some(Box::new(move || {
                let (arguments, task) = (arguments.clone(), task.clone());
                async move { planner(arguments, &task).await }.boxed()
            }));
        }
        Ok(plan)
    }

    /// Plans this module on behalf of another, as `package` does with `apt`.
    pub async fn plan_with(&self, given: &Map, task: &Task) -> Result<Plan> {
        let defaults = task.controller.module_defaults(self)?;
        let arguments = self.arguments(&[&defaults, &NodeMap::from_data(given)], task)?;
        self.plan_in_foreground(arguments, task).await
    }
}
