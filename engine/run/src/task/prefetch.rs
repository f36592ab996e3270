//! Guesses what a host's coming tasks will read, by planning them against a stand-in.
//!
//! Variables that a task in between sets are not known yet, which makes a guess wrong or fail.
//! Either only costs the round trip that it would have saved.

use std::sync::{Arc, OnceLock};

use converge_contract::Arguments;
use converge_contract::{Declaration, Task as ModuleTask};
use converge_host::prefetch::{Guesses, Nearness, Prefetching, Upcoming};
use converge_lang::{Result, warnings};
use converge_project::HostName;
use converge_project::playbook::{Action, Keyword, ModuleCall, Step, Task};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::loops::Items;
use super::{Site, TaskContext};

const MOST_TASKS: usize = 128;

/// The steps that follow, from the innermost list outwards.
#[derive(Clone, Copy, Default)]
pub(crate) struct UpcomingSteps<'a> {
    pub steps: &'a [Step],
    pub outer: Option<&'a UpcomingSteps<'a>>,
}

/// A task and those that follow it, each as it is when nothing may have a side effect.
#[derive(Default)]
pub(crate) struct UpcomingTasks {
    tasks: Vec<(Arc<Task>, OnceLock<Arc<Site>>)>,
    /// Whether the task has only one host.
    is_alone: bool,
}

impl UpcomingTasks {
    pub fn new(task: &Arc<Task>, later: UpcomingSteps, is_alone: bool) -> Self {
        let mut upcoming = Self { tasks: vec![(task.clone(), OnceLock::new())], is_alone };
        for later in std::iter::successors(Some(&later), |later| later.outer) {
            upcoming.add(later.steps);
        }
        upcoming
    }

    fn add(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                _ if self.tasks.len() > MOST_TASKS => return,
                Step::Task(task) => self.tasks.push((task.clone(), OnceLock::new())),
                Step::Role(_, steps) => self.add(steps),
                Step::Block(block) => {
                    for part in [&block.body, &block.always] {
                        self.add(part);
                    }
                }
            }
        }
    }
}

struct UpcomingOnHost {
    site: Arc<Site>,
    host: HostName,
    /// The task's loop, and the place of its next item.
    rest: Option<(Arc<Items>, usize)>,
}

/// How far the recording has got.
struct Progress<'a> {
    guesses: &'a Guesses,
    left: usize,
}

impl TaskContext<'_> {
    /// `None` for a task that may change a host, or wait, other than through its `Writer`.
    pub(super) fn prefetching(&self, module: &Declaration) -> Result<Option<Prefetching>> {
        let runner = &self.site.runner;
        Ok((runner.options.prefetches && self.is_prefetchable(module)?).then(|| Prefetching {
            cache: runner.connections.cache(self.host),
            upcoming: Box::new(UpcomingOnHost {
                site: self.site.clone(),
                host: self.host.clone(),
                rest: self.rest.clone(),
            }),
            is_alone: self.site.upcoming.is_alone,
            is_one_command: module.about.one_command,
        }))
    }

    fn is_prefetchable(&self, module: &Declaration) -> Result<bool> {
        let is_job = self.keywords().number(Keyword::Async)?.is_some_and(|limit| limit > 0);
        Ok(module.about.prefetchable && !is_job)
    }

    /// Whether it is worth looking any further, which it is not past something sure to change the host.
    async fn record(
        &self,
        call: &ModuleCall,
        guesses: &Guesses,
        nearness: Nearness,
    ) -> Result<bool> {
        if self.site.skip_reason(&self.templar)?.is_some() {
            return Ok(true);
        }
        let Some(module) =
            call.module.filter(|module| !self.site.runner.project.python().is_forced(module))
        else {
            return Ok(false);
        };
        if module.about.leaves_hosts_alone() {
            return Ok(true);
        }
        if !self.is_prefetchable(module)? {
            return Ok(false);
        }
        let (access, checks) = (self.access(module, self.delegate()?.as_ref())?, self.checks()?);
        if checks && self.verifies() {
            access.read_through_overlay();
        }
        let task = self.module_task(&access)?;
        let rendered =
            self.render_arguments(module, call, task.controller.module_defaults(module)?)?;
        let Ok(arguments) =
            Arguments::bind(&module.signature, module.short_name(), &rendered, task.warnings())
        else {
            return Ok(false);
        };
        // Only a plan that needs no answer gets to its end, such as a command's, or one with hints.
        let mut acts = false;
        let acting = &mut acts;
        let plan = |host| async move {
            let plan = module.plan(arguments, &ModuleTask { host, ..task }).await;
            *acting = plan.is_ok_and(|plan| !plan.effects().is_empty());
        };
        access.record(guesses, nearness, plan).await;
        Ok(!acts || checks)
    }
}

impl Upcoming for UpcomingOnHost {
    fn guess<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()> {
        let mut work = self.record(Progress { guesses, left: count }).boxed();
        // A task warns when it runs, if it ever does.
        std::future::poll_fn(move |context| warnings::muted(|| work.poll_unpin(context))).boxed()
    }
}

impl UpcomingOnHost {
    async fn record(&self, mut progress: Progress<'_>) {
        let tasks = self.site.upcoming.tasks.iter().enumerate();
        for (index, (task, site)) in tasks.skip(usize::from(self.rest.is_none())) {
            let site = site.get_or_init(|| self.site.for_prefetch(task));
            let rest = self.rest.clone().filter(|_| index == 0);
            // An error is most likely a variable that is yet to be registered.
            if progress.left == 0
                || !self.record_task(site, rest, &mut progress).await.unwrap_or(true)
            {
                return;
            }
        }
    }

    async fn record_task(
        &self,
        site: &Arc<Site>,
        rest: Option<(Arc<Items>, usize)>,
        progress: &mut Progress<'_>,
    ) -> Result<bool> {
        progress.left -= usize::from(rest.is_none());
        let templar = site.variables.templar(Some(&self.host))?;
        if !site.runner.options.tags.selects(&site.task.frame.tags(|| templar.clone())?) {
            return Ok(true);
        }
        let context = TaskContext::new(site, &self.host, templar);
        let Action::Module(call) = &site.task.action else {
            return Ok(site.skip_reason(&context.templar)?.is_some());
        };
        let is_sure = rest.is_some() && !may_cut_its_loop_short(&site.task);
        let nearness = if is_sure { Nearness::SameTask } else { Nearness::LaterTask };
        let (items, first) = match (rest, &site.task.repeat) {
            (Some(rest), _) => rest,
            (None, Some(repeat)) => (context.items(repeat)?, 0),
            (None, None) => return context.record(call, progress.guesses, nearness).await,
        };
        for index in (first..items.len()).take(progress.left.max(1)) {
            progress.left = progress.left.saturating_sub(1);
            let item = items.variables(index);
            let context = TaskContext {
                item: item.clone(),
                ..TaskContext::new(site, &self.host, context.templar.with_vars(item))
            };
            if !context.record(call, progress.guesses, nearness).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether one item's result may decide that a later one is left out.
fn may_cut_its_loop_short(task: &Task) -> bool {
    let has_condition = task.frame.nearest_first(Keyword::When).next().is_some();
    has_condition && task.frame.own(Keyword::Register).is_some()
        || task.repeat.as_ref().is_some_and(|repeat| repeat.control.contains("break_when"))
}

impl Site {
    fn for_prefetch(&self, task: &Arc<Task>) -> Arc<Self> {
        let variables = self.variables.for_prefetch(&task.frame, task.action.name());
        Arc::new(Self::alone(&self.runner, task, variables, &self.info))
    }
}
