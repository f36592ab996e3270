//! Plans, and outside a dry run applies.

use std::time::Duration;

use converge_contract::journal::secret_entries;
use converge_contract::{
    About, Arguments, Declaration, Effect, Failure, Outcome, Plan, Task, Update, registry,
};
use converge_host::Writer;
use converge_lang::{Diagnostic, Map, NodeMap, Result, Value, map};
use futures::future::BoxFuture;

use crate::{TaskResult, secrets};

pub struct Call<'a> {
    pub about: &'a About,
    /// With the same host as `host`. It says whether this is a dry run.
    pub task: &'a Task,
    pub host: &'a Writer,
    /// In seconds.
    pub time_limit: Option<u64>,
}

/// What gives the plan.
pub enum Work<'a> {
    /// With arguments that are rendered, but not yet checked.
    Module(&'a Declaration, &'a NodeMap),
    Planning(BoxFuture<'a, Result<Plan, Failure>>),
}

/// The front end's say between planning and applying.
pub trait Caller: Sync {
    /// Sees every plan, in a dry run too.
    fn review(&self, _plan: &Plan) -> Result<(), Failure> {
        Ok(())
    }

    /// Sees the effects of every plan for a host, in a dry run too, and may forbid them.
    fn admit(&self, effects: &[Effect]) -> impl Future<Output = Result<(), Failure>> + Send;

    /// Whether the plan is only tried out, so that the rest of a dry run must not see it.
    fn is_trial(&self) -> bool {
        false
    }

    /// Called before a host is changed. False takes the effects as had, and applies nothing.
    fn begin(&self, effects: &[Effect]) -> impl Future<Output = Result<bool, Failure>> + Send;

    /// Ends when the user wants running work killed.
    fn killed(&self) -> impl Future<Output = ()> + Send;
}

#[derive(Default)]
pub struct Executed {
    pub result: TaskResult,
    /// Why it failed, for a caller that acts on the cause. Its texts may hold secret parameters.
    pub failure: Option<Failure>,
    pub updates: Vec<Update>,
    /// Variables for the later items of its loop.
    pub drafts: Map,
}

/// What is known of the work, even if that fails.
#[derive(Default)]
struct Notes {
    effects: Vec<Effect>,
    sources: Vec<String>,
    secret_parameters: Vec<String>,
}

impl Call<'_> {
    /// An error means that it was killed, and that nobody knows how far it got.
    pub async fn execute(&self, work: Work<'_>, caller: &impl Caller) -> Result<Executed> {
        let (earlier_round_trips, mut notes) = (self.host.round_trips(), Notes::default());
        let attempt = self.plan_and_apply(work, caller, &mut notes);
        let mut executed = Executed::from(self.supervise(attempt, caller).await?);
        let result = &mut executed.result;
        (result.effects, result.shows_diff) = (notes.effects, self.task.wants_diff);
        result.was_applied = !self.task.is_dry_run && !self.about.on_controller;
        if !self.task.is_dry_run
            && result.has_unknown_effect()
            && let Some(server) = registry::secret_server()
        {
            server.forget_stored();
        }
        secrets::find_public_files(result, self.task, &notes.sources).await;
        result.round_trips = self.host.round_trips() - earlier_round_trips;
        result.is_unknown = self.is_unknown(result);
        result.add_warnings(self.task.warned.lock().iter().map(Value::from));
        secrets::remove_from(&mut result.values, notes.secret_parameters);
        Ok(executed)
    }

    async fn plan_and_apply(
        &self,
        work: Work<'_>,
        caller: &impl Caller,
        notes: &mut Notes,
    ) -> Result<Outcome, Failure> {
        let mut plan = match work {
            Work::Planning(planning) => planning.await?,
            Work::Module(module, rendered) => {
                let (name, warnings) = (module.short_name(), self.task.warnings());
                let arguments = Arguments::bind(&module.signature, name, rendered, warnings)?;
                notes.secret_parameters = arguments.secrets().to_vec();
                module.plan(arguments, self.task).await?
            }
        };
        caller.review(&plan)?;
        if !self.about.on_controller {
            caller.admit(plan.effects()).await?;
        }
        if !caller.is_trial() {
            plan.add_to_overlay(&self.task.host).await?;
        }
        notes.effects = plan.effects().to_vec();
        notes.sources = std::mem::take(&mut plan.sources);
        let mut outcome = match !self.task.is_dry_run && self.begin(notes, caller).await? {
            true => plan.apply(self.host).await?,
            false => self.predict(plan).await?,
        };
        if let Some(learned) = outcome.learned.take() {
            notes.effects = learned;
        }
        Ok(outcome)
    }

    async fn begin(&self, notes: &Notes, caller: &impl Caller) -> Result<bool, Failure> {
        let Notes { effects, sources, .. } = notes;
        if self.about.on_controller {
            return Ok(true);
        }
        if !self.task.is_hidden {
            self.host.journal_now(secret_entries(effects)).await?;
        }
        if !sources.is_empty() {
            self.host.journal_sources(sources.clone());
        }
        caller.begin(effects).await
    }

    async fn predict(&self, plan: Plan) -> Result<Outcome, Failure> {
        if self.about.no_check_mode && !(self.task.verifies() && plan.is_settled()) {
            let name = self.about.short_name();
            let reason = format!("remote module ({name}) does not support check mode");
            return Ok(Outcome::new(map! { "msg" => reason }).skipped());
        }
        plan.predict(&self.task.host).await
    }

    /// Whatever a dry run passes over is unknown, and so is a plan that cannot say what it does.
    fn is_unknown(&self, result: &TaskResult) -> bool {
        let is_passed_over =
            result.skipped && (self.about.no_check_mode || !result.effects.is_empty());
        self.task.is_dry_run
            && !result.changed
            && !result.failed
            && (result.has_unknown_effect() || self.task.verifies() && is_passed_over)
    }

    /// Kills the work on its host when its time is up, or the user has lost patience.
    async fn supervise(
        &self,
        work: impl Future<Output = Result<Outcome, Failure>>,
        caller: &impl Caller,
    ) -> Result<Result<Outcome, Failure>> {
        let limit = self.time_limit.map_or(Duration::MAX, Duration::from_secs);
        let is_late = tokio::select! {
            biased;
            outcome = tokio::time::timeout(limit, work) => match outcome {
                Ok(outcome) => return Ok(outcome),
                Err(_) => true,
            },
            () = caller.killed() => false,
        };
        if let Err(error) = self.host.kill_request().await {
            let warning =
                format!("a command may still be running on {}: {error}", self.task.host_name);
            self.task.warnings().warn(Diagnostic::invalid(warning));
        }
        let Some(limit) = self.time_limit.filter(|_| is_late) else {
            return Err(Diagnostic::invalid(
                "outcome unknown: the task was killed by an interrupt",
            ));
        };
        let failure =
            Failure::new(format!("Task failed: Timed out after {limit} second(s).")).aborted();
        Ok(Err(failure.with("timedout", map! { "frame" => "", "period" => limit })))
    }
}

impl From<Result<Outcome, Failure>> for Executed {
    fn from(ending: Result<Outcome, Failure>) -> Self {
        match ending {
            Ok(mut outcome) => {
                let updates = std::mem::take(&mut outcome.updates);
                let drafts = std::mem::take(&mut outcome.drafts);
                Self { result: outcome.into(), failure: None, updates, drafts }
            }
            Err(failure) => {
                Self { result: failure.clone().into(), failure: Some(failure), ..Self::default() }
            }
        }
    }
}
