//! Guesses what a host's coming tasks will read, by planning them against a stand-in.
//!
//! Variables that a task in between sets are not known yet, which makes a guess wrong or fail.
//! Either only costs the round trip that it would have saved.

use std::sync::{Arc, OnceLock};

use converge_contract::Arguments;
use converge_contract::{Declaration, Task as ModuleTask};
use converge_host::ahead::{Foresight, Guesses, LookAhead};
use converge_lang::{Result, warnings};
use converge_project::HostName;
use converge_project::playbook::{Action, Keyword, ModuleCall, Step, Task};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::loops::Items;
use super::{Job, Site};

const MOST_TASKS: usize = 128;

/// The steps that follow, from the innermost list outwards.
#[derive(Clone, Copy, Default)]
pub(crate) struct Later<'a> {
    pub steps: &'a [Step],
    pub outer: Option<&'a Later<'a>>,
}

/// A task and those that follow it, each as it is when nothing may have a side effect.
#[derive(Default)]
pub(crate) struct Outlook {
    tasks: Vec<(Arc<Task>, OnceLock<Arc<Site>>)>,
    /// Whether the task has only one host.
    is_alone: bool,
}

impl Outlook {
    pub fn new(task: &Arc<Task>, later: Later, is_alone: bool) -> Self {
        let mut outlook = Self { tasks: vec![(task.clone(), OnceLock::new())], is_alone };
        std::iter::successors(Some(&later), |later| later.outer)
            .for_each(|later| outlook.add(later.steps));
        outlook
    }

    fn add(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                _ if self.tasks.len() > MOST_TASKS => return,
                Step::Task(task) => self.tasks.push((task.clone(), OnceLock::new())),
                Step::Role(_, steps) => self.add(steps),
                Step::Block(block) => {
                    [&block.body, &block.always].into_iter().for_each(|part| self.add(part))
                }
            }
        }
    }
}

struct Coming {
    site: Arc<Site>,
    host: HostName,
    /// The task's loop, and the place of its next item.
    rest: Option<(Arc<Items>, usize)>,
}

/// How far a rehearsal has got.
struct Progress<'a> {
    guesses: &'a Guesses,
    left: usize,
}

impl Job<'_> {
    /// `None` for a task that may change a host, or wait, other than through its `Writer`.
    pub(super) fn look_ahead(&self, module: &Declaration) -> Result<Option<LookAhead>> {
        let runner = &self.site.runner;
        Ok((runner.options.looks_ahead && self.is_foreseeable(module)?).then(|| LookAhead {
            cache: runner.connections.cache(self.host),
            foresight: Box::new(Coming {
                site: self.site.clone(),
                host: self.host.clone(),
                rest: self.rest.clone(),
            }),
            rides: module.about.one_command && self.site.outlook.is_alone,
        }))
    }

    fn is_foreseeable(&self, module: &Declaration) -> Result<bool> {
        let is_job = self.keywords().number(Keyword::Async)?.is_some_and(|limit| limit > 0);
        Ok(module.about.foreseeable && !is_job && self.delegate()?.is_none())
    }

    /// Whether it is worth looking any further, which it is not past something sure to change the host.
    async fn rehearse(&self, call: &ModuleCall, guesses: &Guesses) -> Result<bool> {
        if self.site.skip_reason(&self.templar)?.is_some() {
            return Ok(true);
        }
        let Some(module) =
            call.module.filter(|module| !self.site.runner.project.python().is_forced(module))
        else {
            return Ok(false);
        };
        if !self.is_foreseeable(module)? {
            return Ok(false);
        }
        if module.about.on_controller {
            return Ok(true);
        }
        let access = self.access(module, None)?;
        let task = self.module_task(&access)?;
        let rendered =
            self.render_arguments(module, call, task.controller.module_defaults(module)?)?;
        let Ok(arguments) =
            Arguments::bind(&module.signature, module.short_name(), &rendered, task.warnings())
        else {
            return Ok(false);
        };
        // A plan that is made without asking, such as a command's, does not depend on the host.
        let mut acts = false;
        let acting = &mut acts;
        let plan = |host| async move {
            *acting = module.plan(arguments, &ModuleTask { host, ..task }).await.is_ok()
        };
        access.rehearse(guesses, plan).await;
        Ok(!acts || self.checks()?)
    }
}

impl Foresight for Coming {
    fn foresee<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()> {
        let mut work = self.rehearse(Progress { guesses, left: count }).boxed();
        // A task warns when it runs, if it ever does.
        std::future::poll_fn(move |context| warnings::muted(|| work.poll_unpin(context))).boxed()
    }
}

impl Coming {
    async fn rehearse(&self, mut progress: Progress<'_>) {
        let tasks = self.site.outlook.tasks.iter().enumerate();
        for (index, (task, site)) in tasks.skip(usize::from(self.rest.is_none())) {
            let site = site.get_or_init(|| self.site.for_rehearsal(task));
            let rest = self.rest.clone().filter(|_| index == 0);
            // An error is most likely a variable that is yet to be registered.
            if progress.left == 0
                || !self.rehearse_task(site, rest, &mut progress).await.unwrap_or(true)
            {
                return;
            }
        }
    }

    async fn rehearse_task(
        &self,
        site: &Arc<Site>,
        rest: Option<(Arc<Items>, usize)>,
        progress: &mut Progress<'_>,
    ) -> Result<bool> {
        progress.left -= 1;
        let templar = site.variables.templar(Some(&self.host))?;
        if !site.runner.options.tags.selects(&site.task.frame.tags(|| templar.clone())?) {
            return Ok(true);
        }
        let job = Job::new(site, &self.host, templar);
        let Action::Module(call) = &site.task.action else {
            return Ok(site.skip_reason(&job.templar)?.is_some());
        };
        let (items, first) = match (rest, &site.task.repeat) {
            (Some(rest), _) => rest,
            (None, Some(repeat)) => (job.items(repeat)?, 0),
            (None, None) => return job.rehearse(call, progress.guesses).await,
        };
        for index in (first..items.len()).take(progress.left + 1) {
            progress.left = progress.left.saturating_sub(1);
            let item = items.variables(index);
            let job = Job {
                item: item.clone(),
                ..Job::new(site, &self.host, job.templar.with_vars(item))
            };
            if !job.rehearse(call, progress.guesses).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Site {
    fn for_rehearsal(&self, task: &Arc<Task>) -> Arc<Self> {
        let variables = self.variables.for_rehearsal(&task.frame, task.action.name());
        Arc::new(Self::alone(&self.runner, task, variables, &self.info))
    }
}
