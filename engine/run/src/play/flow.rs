//! Takes a set of hosts through sections, roles and blocks, one task at a time.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use converge_contract::Prompt;
use converge_lang::regex::fnmatch;
use converge_project::HostName;
use converge_project::playbook::{Block, Keyword, Role, Step, Task};
use converge_project::settings::Gathering;
use futures::FutureExt;
use futures::future::BoxFuture;

use super::batch::{Batch, Standing};
use crate::runner::Flow;
use crate::task::{Keywords, UpcomingSteps};

/// Between `pre_tasks` and `post_tasks`.
const TASKS_SECTION: usize = 1;

/// What surrounds the steps being run.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    /// A block's `rescue` would catch a failure.
    pub rescuable: bool,
    /// A handler, or a task that one included: tags do not apply.
    pub handler: bool,
    /// A failure or a result has decided that they run. Only `resume` works that out.
    pub guarded: bool,
}

impl Batch {
    pub async fn run_play(self: &Arc<Self>, hosts: Vec<HostName>) -> Flow {
        let play = &self.variables.play;
        self.run_task(
            &play.gather_facts,
            &self.needing_facts(&hosts)?,
            Within::default(),
            UpcomingSteps::default(),
        )
        .await?;
        for (index, section) in play.sections.iter().enumerate() {
            let entered = self.among(&hosts, Standing::Active);
            self.run_steps(section, &entered, Within::default(), UpcomingSteps::default()).await?;
            if index == TASKS_SECTION {
                self.notify_chained_handlers(&entered);
            }
            let forced = if self.force_handlers { &entered[..] } else { &[] };
            let failed = self.shift(forced, Standing::Failed, Standing::Active);
            self.flush_handlers(&entered, Within::default()).await?;
            self.shift(&failed, Standing::Active, Standing::Failed);
        }
        Ok(())
    }

    pub fn run_steps<'a>(
        self: &'a Arc<Self>,
        steps: &'a [Step],
        hosts: &'a [HostName],
        within: Within,
        outer: UpcomingSteps<'a>,
    ) -> BoxFuture<'a, Flow> {
        async move {
            for (index, step) in steps.iter().enumerate() {
                let later = UpcomingSteps { steps: &steps[index + 1..], outer: Some(&outer) };
                let active = self.among(hosts, Standing::Active);
                if active.is_empty() || self.runner().is_interrupted() {
                    break;
                }
                match step {
                    Step::Task(task) if self.is_before_start(task) => {}
                    Step::Task(task) => self.run_task(task, &active, within, later).await?,
                    Step::Block(block) => self.run_block(block, &active, within, later).await?,
                    Step::Role(role, steps) => {
                        self.run_role(role, steps, active, within, later).await?
                    }
                }
            }
            Ok(())
        }
        .boxed()
    }

    async fn run_block(
        self: &Arc<Self>,
        block: &Block,
        hosts: &[HostName],
        within: Within,
        later: UpcomingSteps<'_>,
    ) -> Flow {
        let always = UpcomingSteps { steps: &block.always, outer: Some(&later) };
        let checkpoint = &self.runner().checkpoint;
        let were_well = if block.rescue.is_empty() { Vec::new() } else { checkpoint.well(hosts) };
        let rescuable = within.rescuable || !block.rescue.is_empty();
        self.run_steps(&block.body, hosts, Within { rescuable, ..within }, always).await?;
        if !block.rescue.is_empty() {
            let failed = self.among(hosts, Standing::Failed);
            let lost = self.runner().lost.lock().clone();
            let caught: Vec<_> =
                failed.into_iter().filter(|host| !lost.contains_key(host)).collect();
            self.shift(&caught, Standing::Failed, Standing::Active);
            self.run_steps(&block.rescue, &caught, Within { guarded: true, ..within }, always)
                .await?;
            self.among(&caught, Standing::Active)
                .iter()
                .filter(|host| were_well.contains(host) && !self.runner().is_interrupted())
                .for_each(|host| checkpoint.rescue(host));
        }
        if !block.always.is_empty() {
            let failed = self.shift(hosts, Standing::Failed, Standing::Active);
            let clearings = self.clearings();
            self.run_steps(&block.always, hosts, within, later).await?;
            // After `clear_host_errors` they go on behind the block.
            if self.clearings() == clearings {
                self.shift(&failed, Standing::Active, Standing::Failed);
                self.shift(&failed, Standing::LeavingRole, Standing::Failed);
            }
        }
        Ok(())
    }

    async fn run_role(
        self: &Arc<Self>,
        role: &Role,
        steps: &[Step],
        mut hosts: Vec<HostName>,
        within: Within,
        later: UpcomingSteps<'_>,
    ) -> Flow {
        hosts.retain(|host| role.allow_duplicates || !self.has_finished_role(host, role));
        self.run_steps(steps, &hosts, within, later).await?;
        self.shift(&hosts, Standing::LeavingRole, Standing::Active);
        self.runner().unknowns.forget_role_exits(&hosts);
        self.finish_role(&self.among(&hosts, Standing::Active), role);
        Ok(())
    }

    fn needing_facts(&self, hosts: &[HostName]) -> Flow<Vec<HostName>> {
        let (runner, templar) = (self.runner(), self.variables.templar()?);
        let asked =
            Keywords::new(&self.variables.play.frame, &templar).flag(Keyword::GatherFacts)?;
        let is_needed = |host: &&HostName| match runner.project.settings.gathering {
            Gathering::Implicit => asked != Some(false),
            Gathering::Explicit => asked == Some(true),
            Gathering::Smart => {
                let was_needed =
                    || runner.checkpoint.expects(host, &self.variables.play.gather_facts);
                asked != Some(false) && (!runner.memory.has_gathered(host) || was_needed())
            }
        };
        Ok(hosts.iter().filter(is_needed).cloned().collect())
    }

    fn is_before_start(&self, task: &Task) -> bool {
        let mut start_at = self.runner().start_at.lock();
        start_at.take_if(|wanted| is_named(task, wanted));
        start_at.is_some()
    }

    /// With `--step`, asks whether to run a task.
    pub async fn is_approved(&self, name: &str) -> bool {
        let runner = self.runner();
        if !runner.stepping.load(Ordering::Relaxed) {
            return true;
        }
        let text = format!("Perform task: TASK: {name} (N)o/(y)es/(c)ontinue: ");
        let answer =
            runner.ask(Prompt { text, echo: true }).await.unwrap_or_default().to_lowercase();
        let goes_on = matches!(answer.trim(), "c" | "continue");
        runner.stepping.store(!goes_on, Ordering::Relaxed);
        goes_on || matches!(answer.trim(), "y" | "yes")
    }
}

/// Whether `--start-at-task` means this task.
pub(super) fn is_named(task: &Task, wanted: &str) -> bool {
    let plain = task.plain_name();
    [task.qualified(&plain), plain].iter().any(|name| name == wanted || fnmatch(wanted, name))
}
