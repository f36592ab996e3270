//! One task on one host: its loop, its conditions, its retries, and the module itself.

mod access;
mod action_plugin;
mod attempts;
mod carried;
mod choice;
mod controller;
mod delegation;
mod guests;
mod invoke;
mod journal;
mod keywords;
mod loops;
mod prefetch;
mod progress;
mod provenance;
mod recheck;
mod register;
mod route;
mod single;
mod trial;
mod unknowns;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use access::Connections;
use carried::Carried;
use converge_contract::Update;
use converge_lang::template::Templar;
use converge_lang::warnings::noting_deprecations;
use converge_lang::{Map, NodeMap, Result, Span, Value, map};
use converge_project::HostName;
use converge_project::playbook::{Keyword, Task};
pub(crate) use keywords::Keywords;
pub(crate) use prefetch::{UpcomingSteps, UpcomingTasks};
pub(crate) use provenance::Provenance;
pub(crate) use recheck::{Recheck, Visit};
pub(crate) use trial::Answer;

use crate::resume::{Footprint, Marks};
use crate::variables::TaskVariables;
use crate::{Runner, TaskInfo, TaskResult};

/// A task about to run: all that its hosts share.
pub(crate) struct Site {
    pub runner: Arc<Runner>,
    pub task: Arc<Task>,
    pub variables: TaskVariables,
    pub info: Arc<TaskInfo>,
    pub upcoming: UpcomingTasks,
    /// A block's `rescue` would catch its failure.
    pub is_rescuable: bool,
    /// It is no step of the run: it has one attempt, and nothing is reported or kept.
    pub is_unseen: bool,
}

/// A host's result, and what the batch is to do about it.
#[derive(Default)]
pub(crate) struct Finished {
    pub result: TaskResult,
    pub registered: NodeMap,
    /// Each with the host that gets it instead, under `delegate_facts`.
    pub updates: Vec<(Option<HostName>, Update)>,
    /// Variables for the later items of its loop.
    pub drafts: Map,
    pub notifications: Vec<(String, Span)>,
    pub inclusions: Vec<Inclusion>,
    pub grounds: unknowns::Grounds,
    /// The module never came to a result, so there is none to judge or to try again for.
    pub is_aborted: bool,
    /// Its job was killed at the deadline, which `failed_when` cannot excuse.
    pub is_overdue: bool,
    pub unjournaled: Option<journal::Unjournaled>,
    /// What it used and did, if a checkpoint is kept.
    pub marks: Marks,
}

pub(crate) struct Inclusion {
    pub target: IncludeTarget,
    /// The loop's variables.
    pub item: NodeMap,
    pub label: Option<String>,
}

#[derive(PartialEq)]
pub(crate) enum IncludeTarget {
    File(String),
    Role(Map),
}

impl PartialEq for Inclusion {
    fn eq(&self, other: &Self) -> bool {
        self.target == other.target && self.item.unrendered() == other.item.unrendered()
    }
}

/// One item of a task, or the whole of one without a loop, on one host.
struct TaskContext<'a> {
    site: &'a Arc<Site>,
    host: &'a HostName,
    templar: Templar,
    /// The loop's variables.
    item: NodeMap,
    /// What its earlier items have set.
    carried: Carried,
    /// The loop, and the place of its next item.
    rest: Option<(Arc<loops::Items>, usize)>,
    footprint: Option<Arc<Footprint>>,
    progress: Arc<progress::Progress>,
    /// Whether `ansible_check_mode` has given it other values than a real run would have.
    pretends: AtomicBool,
    /// The variables of the dry run, while `templar` has those of a real one.
    dry: Option<Templar>,
    /// Whether it is a command that only looks, and so runs in `verify` too.
    looks: bool,
    delegation: Arc<delegation::Delegation>,
    /// Every attempt has the arguments of the first.
    choice: std::sync::OnceLock<choice::Choice>,
}

impl Site {
    /// With no block around it and no task after it.
    pub fn alone(
        runner: &Arc<Runner>,
        task: &Arc<Task>,
        variables: TaskVariables,
        info: &Arc<TaskInfo>,
    ) -> Self {
        let (runner, task, info) = (runner.clone(), task.clone(), info.clone());
        let (upcoming, is_rescuable, is_unseen) = Default::default();
        Self { runner, task, variables, info, upcoming, is_rescuable, is_unseen }
    }

    pub async fn run(self: &Arc<Self>, host: &HostName) -> Finished {
        let templar = match self.variables.templar(Some(host)) {
            Ok(templar) => templar,
            Err(error) => return Finished { result: error.into(), ..Finished::default() },
        };
        let footprint = self.runner.checkpoint.footprint().filter(|_| !self.is_unseen);
        let context = TaskContext::watched(self, host, templar, footprint);
        let notifier = self
            .runner
            .options
            .verifies
            .then(|| self.runner.unknowns.of(host).notifier.take())
            .flatten();
        let mut finished = match &self.task.repeat {
            Some(repeat) if notifier.is_none() => context.run_loop(repeat).await,
            _ => {
                let mut finished = Finished::default();
                match notifier {
                    Some(_) => context.give_up(&mut finished, notifier, None),
                    None => finished = context.run().await,
                }
                finished.registered = context.register(&mut finished.result, None);
                finished
            }
        };
        context.taint(&mut finished);
        context.add_marks(&mut finished);
        finished
    }

    /// The connection, account and environment that the task's module would get.
    pub fn writer(self: &Arc<Self>, host: &HostName) -> Result<converge_host::Writer> {
        let templar = self.variables.templar(Some(host))?;
        let context = TaskContext::new(self, host, templar);
        context.access(&converge_python::DECLARATION, None)
    }

    /// The same, with what the module would plan with.
    pub fn module_task(
        self: &Arc<Self>,
        host: &HostName,
    ) -> Result<(converge_host::Writer, converge_contract::Task)> {
        let writer = self.writer(host)?;
        let task = TaskContext::new(self, host, self.variables.templar(Some(host))?)
            .module_task(&writer)?;
        Ok((writer, task))
    }

    /// The result of a task whose `when` does not hold.
    pub fn skip_reason(&self, templar: &Templar) -> Result<Option<TaskResult>> {
        for condition in self.task.frame.accumulated(Keyword::When) {
            if !templar.condition(&condition)? {
                let mut result = TaskResult::skip("Conditional result was False");
                result.values.set("false_condition", condition.unrendered());
                return Ok(Some(result));
            }
        }
        Ok(None)
    }
}

impl<'a> TaskContext<'a> {
    /// The whole of a task.
    fn new(site: &'a Arc<Site>, host: &'a HostName, templar: Templar) -> Self {
        Self::watched(site, host, templar, None)
    }

    /// The same, with what it uses noted in the footprint.
    fn watched(
        site: &'a Arc<Site>,
        host: &'a HostName,
        templar: Templar,
        footprint: Option<Arc<Footprint>>,
    ) -> Self {
        let templar = site.variables.watched(templar, footprint.as_ref());
        let (templar, delegation) = delegation::Delegation::over(templar, site, host);
        let (item, carried, rest, progress, pretends, dry, choice) = Default::default();
        Self {
            site,
            host,
            templar,
            item,
            carried,
            rest,
            footprint,
            progress,
            pretends,
            dry,
            looks: false,
            delegation,
            choice,
        }
    }

    fn keywords(&self) -> Keywords<'_> {
        Keywords::new(&self.site.task.frame, &self.templar)
    }

    async fn run(&self) -> Finished {
        let (mut finished, met) = noting_deprecations(self.run_unless_skipped()).await;
        finished.result.add_deprecations(met.into_iter().map(deprecation));
        finished
    }

    async fn run_unless_skipped(&self) -> Finished {
        let mut finished = match self.delegate().and_then(|_| self.skip_reason()) {
            Ok(None) => {
                self.attempt_where_left().await.unwrap_or_else(|error| self.failed_by(error))
            }
            Ok(Some(result)) => {
                let mut finished = Finished { result, ..Finished::default() };
                self.weigh_skip(&mut finished);
                finished
            }
            Err(error) => self.failed_by(error),
        };
        self.weigh_pretence(&mut finished);
        self.classify(&mut finished.result);
        finished
    }

    fn failed_by(&self, error: converge_lang::Diagnostic) -> Finished {
        let mut finished = error.into();
        self.weigh(&mut finished);
        finished
    }

    fn is_hidden(&self) -> bool {
        let by_default = self.site.runner.project.settings.no_log;
        let hides = |templar| {
            let flag = Keywords::new(&self.site.task.frame, templar).flag(Keyword::NoLog);
            flag.map_or(true, |flag| flag.unwrap_or(by_default))
        };
        // `verify` may show the values of a real run.
        let real = self.verifies().then(|| self.site.variables.for_real(&self.templar));
        [&self.templar].into_iter().chain(&self.dry).chain(&real).any(hides)
    }

    /// Applies `no_log`, `ignore_errors` and `ignore_unreachable`. In doubt: hide, and do not ignore.
    fn classify(&self, result: &mut TaskResult) {
        // `verify` foretells a real run, where `ignore_errors: "{{ ansible_check_mode }}"` is off.
        let real = self.verifies().then(|| self.site.variables.for_real(&self.templar));
        let keywords = Keywords::new(&self.site.task.frame, real.as_ref().unwrap_or(&self.templar));
        result.hidden = self.is_hidden();
        let excuse =
            if result.unreachable { Keyword::IgnoreUnreachable } else { Keyword::IgnoreErrors };
        if (result.failed || result.unreachable) && result.is_excusable() {
            result.ignored = keywords.flag(excuse).is_ok_and(|flag| flag == Some(true));
        }
        if self.verifies() && result.unreachable && result.ignored {
            (result.is_unknown, result.may_change) = (true, true);
        }
    }
}

impl From<converge_lang::Diagnostic> for Finished {
    fn from(error: converge_lang::Diagnostic) -> Self {
        Self { result: error.into(), ..Self::default() }
    }
}

/// All such forms go in the same release of ansible-core.
fn deprecation(message: String) -> Value {
    const CORE: &str = "ansible.builtin";
    let deprecator = map! { "resolved_name" => CORE, "type" => Value::Null };
    map! { "collection_name" => CORE, "msg" => message, "version" => "2.23", "deprecator" => deprecator }.into()
}
