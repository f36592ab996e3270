//! Calls a module: plans, and outside check mode applies.

use std::sync::Arc;
use std::time::Duration;

use converge_contract::{Arguments, Background, Update};
use converge_contract::{Declaration, Effect, Failure, Outcome, Plan, Task, registry};
use converge_host::Writer;
use converge_lang::{Diagnostic, Kind, NodeMap, Result, Value, map};
use converge_project::playbook::{Keyword, ModuleCall};

use super::choice::Choice;
use super::controller::TaskController;
use super::doubt::Grounds;
use super::{Finished, Job};
use crate::runner::Interruption;
use crate::{Event, secrets};

impl Job<'_> {
    /// An error is a mistake in the task itself, which `failed_when` and `until` cannot excuse.
    pub(super) async fn invoke(&self, call: &ModuleCall) -> Result<Finished> {
        let Choice { module, python, arguments: rendered } = self.choose(call)?;
        let delegate = self.delegate()?;
        let writer = self.access(module, delegate.as_ref())?;
        let (writer, _change) = match self.look_ahead(module)? {
            Some(ahead) => (writer.looking_ahead(ahead), None),
            None => (writer, Some(self.site.runner.connections.changes().begin())),
        };
        let earlier_round_trips = writer.round_trips();
        let task = self.module_task(&writer)?;

        let checks = self.checks()?;
        let limit = self.time_limit()?;
        // A dry run must not really do what a real one might never get to.
        if let Some(exit) = (self.forecasts() && !checks).then(|| self.doubts().exit()).flatten() {
            return Err(exit);
        }

        let is_hidden = self.is_hidden();
        if is_hidden {
            secrets::hide_arguments(&module.signature, &rendered, python.is_some());
        }
        let unjournaled = if checks { None } else { self.keep_journal(&writer, module, &rendered) };
        if checks && self.forecasts() {
            writer.read_forecast();
        }
        if !is_hidden && !self.site.is_unseen {
            self.listen(&writer, module);
        }
        let mut assumes = None;

        let (mut effects, mut secret_parameters) = (Vec::new(), Vec::new());
        let mut sources = Vec::new();
        let work = async {
            let mut plan = match &python {
                Some(python) => python.plan(rendered.unrendered(), &task).await?,
                None => {
                    let arguments = Arguments::bind(
                        &module.signature,
                        module.short_name(),
                        &rendered,
                        task.warnings(),
                    )?;
                    secret_parameters = arguments.secrets().to_vec();
                    module.plan(arguments, &task).await?
                }
            };
            if task.forecasts() {
                assumes = self.assumption(&plan, || self.grounds(&rendered, &writer))?;
            }
            plan.add_to_forecast(&task.host).await?;
            effects.extend_from_slice(plan.effects());
            sources = std::mem::take(&mut plan.sources);
            let applies = !checks && !self.has_landed(&rendered, &effects);
            if applies && !module.about.on_controller {
                self.brief_journal(&rendered, &effects, &sources, &writer).await?;
                self.note_beginning(module, &rendered, &effects, &writer).await?;
            }
            let mut outcome = carry_out(plan, module, &task, applies.then_some(&writer)).await?;
            outcome.learned.take().into_iter().for_each(|learned| effects = learned);
            Ok(outcome)
        };
        let mut finished = match self.supervise(work, limit, &writer).await? {
            Ok(outcome) => self.accept(outcome, delegate.as_ref())?,
            Err(failure) => match failure.diagnostic.clone() {
                Some(error) if matches!(error.kind, Kind::Undefined | Kind::Unknown) => {
                    return Err(error);
                }
                error => {
                    // `include_vars` returns a missing file as its result, which a playbook may accept.
                    let lacks_source = error.is_some_and(|error| error.kind == Kind::NotFound)
                        && !module.about.on_controller;
                    let is_aborted = failure.is_aborted || lacks_source;
                    let is_overdue = failure.is_overdue;
                    Finished {
                        result: failure.into(),
                        is_aborted,
                        is_overdue,
                        ..Finished::default()
                    }
                }
            },
        };
        let is_opaque = |effect: &Effect| matches!(effect, Effect::Unknown(_));
        if !checks
            && (python.is_some() || effects.iter().any(is_opaque))
            && let Some(server) = registry::secret_server()
        {
            server.forget_stored();
        }
        finished.unjournaled = unjournaled;
        finished.grounds = Grounds { assumes, ..self.grounds(&rendered, &writer) };
        let result = &mut finished.result;
        result.diagnostic = result.diagnostic.take().map(|error| error.at(&call.span));
        (result.effects, result.shows_diff) = (effects, task.wants_diff);
        result.numbers = secrets::numbers(module, call, &rendered, &self.item);
        let is_registered = self.site.task.frame.own(Keyword::Register).is_some();
        secrets::find_public_files(result, &task, &sources).await;
        if is_registered && python.is_none() {
            secrets::hide_private_texts(result, &task.host).await;
        }
        result.python.extend(python.map(|python| format!("module {}", python.name)));
        result.round_trips = writer.round_trips() - earlier_round_trips;
        result.was_applied = !checks && !module.about.on_controller;
        // Whatever a dry run passes over is unknown, and so is a plan that cannot say what it does.
        let is_passed_over =
            result.skipped && (module.about.no_check_mode || !result.effects.is_empty());
        result.is_unknown = checks
            && !result.changed
            && !result.failed
            && (result.has_unknown_effect() || self.forecasts() && is_passed_over);
        result.delegate = delegate.filter(|name| name != self.host).map(|name| name.to_string());
        result.add_warnings(task.warned.lock().iter().map(Value::from));
        secrets::remove_from(&mut result.values, secret_parameters);
        if self.site.runner.options.journal.is_some() {
            self.site.runner.provenance.add(&result.values, is_registered);
        }
        self.note_applied(result, &writer).await;
        if is_hidden {
            finished.updates.iter().for_each(|(_, update)| secrets::hide_update(update));
            if is_registered {
                self.keep_secret_output(result);
            }
            // A `rescue` gets the result too, as `ansible_failed_result`.
            if is_registered || self.site.is_rescuable && result.failed {
                secrets::hide_result(&result.values);
            }
        }
        Ok(finished)
    }

    fn grounds(&self, rendered: &NodeMap, host: &Writer) -> Grounds {
        let mut grounds = Grounds::default();
        if self.forecasts() {
            grounds.arguments.add(&rendered.unrendered().into());
            (grounds.missed, grounds.has_probed) = (host.missed(), host.has_probed());
        }
        grounds
    }

    /// Only for the modules whose commands' output is meant to be read.
    fn listen(&self, writer: &Writer, module: &Declaration) {
        if self.site.runner.options.streams
            && (module.about.one_command || module.about.domain.installs)
        {
            let (site, host) = (self.site.clone(), self.host.clone());
            writer.listen(Arc::new(move |line| {
                site.runner.notify(Event::Printed { task: &site.info, host: &host, line })
            }));
        }
    }

    /// Kills the work on its host when its time is up, or the user has lost patience.
    async fn supervise(
        &self,
        work: impl Future<Output = Result<Outcome, Failure>>,
        limit: Option<u64>,
        host: &Writer,
    ) -> Result<Result<Outcome, Failure>> {
        let timed = tokio::time::timeout(limit.map_or(Duration::MAX, Duration::from_secs), work);
        let is_late = tokio::select! {
            biased;
            outcome = timed => match outcome {
                Ok(outcome) => return Ok(outcome),
                Err(_) => true,
            },
            () = self.site.runner.interrupted(Interruption::Kill) => false,
        };
        if let Err(error) = host.kill_request().await {
            let warning = format!("a command may still be running on {}: {error}", self.host);
            self.site.runner.project.warnings().warn(Diagnostic::invalid(warning));
        }
        let Some(limit) = limit.filter(|_| is_late) else {
            return Err(Diagnostic::invalid(
                "outcome unknown: the task was killed by an interrupt",
            ));
        };
        let failure =
            Failure::new(format!("Task failed: Timed out after {limit} second(s).")).aborted();
        Ok(Err(failure.with("timedout", map! { "frame" => "", "period" => limit })))
    }

    pub(super) fn checks(&self) -> Result<bool> {
        if self.dry.is_some() {
            return Ok(true);
        }
        let options = &self.site.runner.options;
        let by_default = options.check && !(options.runs_probes && self.is_probe());
        Ok(self.keywords().flag(Keyword::CheckMode)?.unwrap_or(by_default))
    }

    /// Whether a variable, a condition or the report gets the values of the result.
    fn wants_values(&self) -> bool {
        let readers =
            [Keyword::Register, Keyword::ChangedWhen, Keyword::FailedWhen, Keyword::Until];
        self.site.runner.options.reports_values
            || self.site.task.repeat.is_some()
            || self.keywords().number(Keyword::Async).is_ok_and(|limit| limit.is_some())
            || readers
                .iter()
                .any(|keyword| self.site.task.frame.nearest_first(*keyword).next().is_some())
    }

    pub(super) fn module_task(&self, writer: &Writer) -> Result<Task> {
        let (keywords, runner) = (self.keywords(), &self.site.runner);
        // A longer time, which is for ever, could not be added to the clock.
        let whole_seconds = |number: i64| {
            let seconds = u64::try_from(number.min(u32::MAX.into())).ok();
            seconds.filter(|seconds| *seconds > 0).map(Duration::from_secs)
        };
        let usual_poll = Duration::from_secs(runner.project.settings.poll_interval);
        let poll = keywords.number(Keyword::Poll)?.map_or(Some(usual_poll), whole_seconds);
        let limit = keywords.number(Keyword::Async)?.and_then(whole_seconds);
        Ok(Task {
            host: (**writer).clone(),
            host_name: self.host.clone(),
            delegate: self.delegate()?,
            templar: self.templar.clone(),
            controller: Arc::new(self.controller()?),
            span: self.site.task.span.clone(),
            wants_diff: keywords.flag(Keyword::Diff)?.unwrap_or(runner.options.diff)
                && !runner.options.no_diff,
            wants_values: self.wants_values(),
            verbosity: runner.options.verbosity,
            is_hidden: self.is_hidden(),
            is_dry_run: self.checks()?,
            background: limit.map(|limit| Background { limit, poll }),
            warned: Arc::default(),
            has_private_source: Arc::default(),
        })
    }

    pub(super) fn controller(&self) -> Result<TaskController> {
        Ok(TaskController {
            host: self.host.clone(),
            site: self.site.clone(),
            templar: self.templar.clone(),
            delegate: self.delegate()?,
            footprint: self.footprint.clone(),
        })
    }

    fn time_limit(&self) -> Result<Option<u64>> {
        let written = self
            .keywords()
            .number(Keyword::Timeout)?
            .map(|limit| u64::try_from(limit).unwrap_or(0));
        Ok(Some(written.unwrap_or(self.site.runner.project.settings.task_timeout))
            .filter(|limit| *limit > 0))
    }

    /// Changes to the inventory are made at once, since they decide `changed`.
    fn accept(
        &self,
        mut outcome: Outcome,
        delegate: Option<&converge_project::HostName>,
    ) -> Result<Finished> {
        let moves_facts = self.keywords().flag(Keyword::DelegateFacts)? == Some(true);
        let (inventory, mut updates) = (&self.site.runner.inventory, Vec::new());
        for update in std::mem::take(&mut outcome.updates) {
            match update {
                Update::AddHost { name, groups, variables } => {
                    outcome.changed |= inventory.write().add_host(
                        &name,
                        &groups,
                        &NodeMap::from_data(&variables),
                    )?;
                }
                Update::JoinGroup { group, parents } => {
                    outcome.changed |= inventory.write().group_by(self.host, &group, &parents)?;
                }
                update => updates.push((delegate.filter(|_| moves_facts).cloned(), update)),
            }
        }
        let drafts = std::mem::take(&mut outcome.drafts);
        Ok(Finished { result: outcome.into(), updates, drafts, ..Finished::default() })
    }
}

/// Without a `writer` this is check mode, and the plan's prediction is the outcome.
async fn carry_out(
    plan: Plan,
    module: &Declaration,
    task: &Task,
    writer: Option<&Writer>,
) -> Result<Outcome, Failure> {
    match writer {
        Some(writer) => plan.apply(writer).await,
        None if module.about.no_check_mode && !(task.forecasts() && plan.is_settled()) => {
            let reason =
                format!("remote module ({}) does not support check mode", module.short_name());
            Ok(Outcome::new(map! { "msg" => reason }).skipped())
        }
        None => plan.predict(&task.host).await,
    }
}
