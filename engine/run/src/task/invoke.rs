//! Hands a task's module to [`converge_execute`], and takes its result into the play.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use converge_contract::{Background, Declaration, Effect, Failure, Plan, Task, Update, registry};
use converge_execute::{Call, Caller, Executed, Work};
use converge_host::Account;
use converge_host::{Endpoint, Writer};
use converge_lang::{Diagnostic, Kind, NodeMap, Result};
use converge_project::HostName;
use converge_project::playbook::{Keyword, ModuleCall};
use converge_project::python::PythonTask;
use futures::FutureExt;

use super::choice::Choice;
use super::controller::TaskController;
use super::unknowns::Grounds;
use super::{Finished, TaskContext};
use crate::Status;
use crate::runner::Interruption;
use crate::saved_plan::PlannedCall;
use crate::{Event, TaskResult, secrets};

const LONGEST_TIMEOUT: u64 = 100_000_000;

/// A task's side of one call.
struct Invocation<'a> {
    context: &'a TaskContext<'a>,
    module: &'static Declaration,
    arguments: &'a NodeMap,
    host: &'a Writer,
    /// The access that is asked which machine this is.
    informant: &'a Writer,
    task: &'a Task,
    assumes: OnceLock<Option<Diagnostic>>,
}

impl Caller for Invocation<'_> {
    fn review(&self, plan: &Plan) -> Result<(), Failure> {
        if self.host.overlay().is_some() {
            let grounds = || self.context.grounds(self.arguments, self.host);
            _ = self.assumes.set(self.context.assumption(plan, grounds)?);
        }
        Ok(())
    }

    async fn admit(&self, effects: &[Effect]) -> Result<(), Failure> {
        let Self { context, arguments, task, .. } = self;
        let call = PlannedCall {
            host: context.host,
            delegate: task.delegate.as_ref(),
            task: &context.site.info,
            arguments,
            effects,
            reader: &task.host,
            is_dry_run: task.is_dry_run,
            is_hidden: task.is_hidden,
        };
        context.site.runner.admit(call).await
    }

    async fn begin(&self, effects: &[Effect]) -> Result<bool, Failure> {
        let Self { context, module, arguments, host, .. } = self;
        if context.has_landed(arguments, effects) {
            return Ok(false);
        }
        context.brief_journal(arguments, effects, host).await?;
        context.note_beginning(module, arguments, effects, self.informant).await?;
        Ok(true)
    }

    async fn killed(&self) {
        self.context.site.runner.interrupted(Interruption::Kill).await;
    }
}

impl TaskContext<'_> {
    fn injects_invocation(&self) -> Result<bool> {
        let own = self.templar.variable("ansible_inject_invocation")?;
        let setting = self.site.runner.project.settings.inject_invocation;
        Ok(own.and_then(|flag| flag.to_flag()).unwrap_or(setting))
    }

    /// An error is a mistake in the task itself, which `failed_when` and `until` cannot excuse.
    pub(super) async fn invoke(&self, call: &ModuleCall) -> Result<Finished> {
        let Choice { module, python, arguments: rendered } = self.choose(call)?;
        let delegate = self.delegate()?;
        let writer = self.access(module, delegate.as_ref())?;
        let (writer, _change) = match self.prefetching(module)? {
            Some(prefetching) => (writer.with_prefetching(prefetching), None),
            None if module.about.leaves_hosts_alone() => (writer, None),
            None => (writer, Some(self.site.runner.connections.changes().begin())),
        };
        let task = self.module_task(&writer)?;

        let checks = self.checks()?;
        let time_limit = self.time_limit()?;
        // A dry run must not really do what a real one might never get to.
        if let Some(exit) = (self.verifies() && !checks).then(|| self.unknowns().exit()).flatten() {
            return Err(exit);
        }

        let is_hidden = self.is_hidden();
        if is_hidden {
            secrets::hide_arguments(&module.signature, &rendered, python.is_some());
        }
        let unjournaled = if checks { None } else { self.keep_journal(&writer, module, &rendered) };
        if checks && self.verifies() {
            writer.read_through_overlay();
        }
        if !is_hidden && !self.site.is_unseen {
            self.listen(&writer, module);
        }

        let work = match &python {
            Some(PythonTask::Module(python)) => {
                Work::Planning(python.plan(rendered.unrendered(), &task).boxed())
            }
            Some(PythonTask::Action(plugin)) => {
                let plan = self.plan_action(plugin, rendered.clone(), &task, &writer);
                Work::Planning(std::future::ready(Ok(plan)).boxed())
            }
            None => Work::Module(module, &rendered),
        };
        // A plugin may turn `become` off, for a host that would refuse it.
        let login = matches!(python, Some(PythonTask::Action(_)))
            .then(|| writer.as_other(Account::Login, checks));
        let (arguments, host, assumes) = (&rendered, &writer, OnceLock::new());
        let informant = login.as_ref().unwrap_or(host);
        let invocation =
            Invocation { context: self, module, arguments, host, informant, task: &task, assumes };
        let execution = Call { about: &module.about, task: &task, host, time_limit };
        let mut executed = execution.execute(work, &invocation).await?;
        if let Some(hold) = self
            .site
            .runner
            .hold()
            .filter(|_| python.is_some() && !checks && executed.result.changed)
            && let Err(failure) = hold.check_reported_change(self.host, &self.site.info)
        {
            executed = Executed::from(Err(failure));
            executed.result.changed = true;
        }
        let mut finished = self.accept(executed, module, delegate.as_ref())?;
        if let Some(server) = registry::secret_server().filter(|_| !checks && python.is_some()) {
            server.forget_stored();
        }
        let assumes = invocation.assumes.into_inner().flatten();
        finished.unjournaled = unjournaled;
        finished.grounds = Grounds { assumes, ..self.grounds(&rendered, &writer) };
        let result = &mut finished.result;
        result.diagnostic = result.diagnostic.take().map(|error| error.at(&call.span));
        result.numbers = secrets::numbers(module, call, &rendered, &self.item);
        if self.is_registered() && python.is_none() {
            secrets::hide_private_texts(result, &task.host).await;
        }
        result.python.extend(python.map(|python| python.to_string()));
        if self.injects_invocation()? && result.status() != Status::Unreachable {
            let arguments = secrets::mask_arguments(&rendered);
            result.values.set("invocation", converge_lang::map! { "module_args" => arguments });
        }
        result.delegate = delegate.filter(|name| name != self.host).map(|name| name.to_string());
        if self.site.runner.options.journal.is_some() {
            self.site.runner.provenance.add(&result.values, self.is_registered());
        }
        result.connection = Some(connection_name(writer.endpoint()));
        self.note_applied(result, &writer).await;
        if is_hidden {
            self.hide(&finished);
        }
        let is_polled = !checks && task.background.is_some_and(|job| job.poll.is_some());
        if is_polled
            && finished.result.values.contains_key("ansible_job_id")
            && !self.site.is_unseen
        {
            let result = &TaskResult { hidden: is_hidden, ..finished.result.clone() };
            self.site.runner.notify(Event::JobEnded {
                task: &self.site.info,
                host: self.host,
                result,
            });
        }
        Ok(finished)
    }

    fn is_registered(&self) -> bool {
        self.site.task.frame.own(Keyword::Register).is_some()
    }

    /// Files as secrets what a task with `no_log` hands on.
    fn hide(&self, Finished { result, updates, .. }: &Finished) {
        for (_, update) in updates {
            secrets::hide_update(update);
        }
        if self.is_registered() {
            self.keep_secret_output(result);
        }
        // A `rescue` gets the result too, as `ansible_failed_result`.
        if self.is_registered() || self.site.is_rescuable && result.failed {
            secrets::hide_result(&result.values);
        }
    }

    fn grounds(&self, rendered: &NodeMap, host: &Writer) -> Grounds {
        let mut grounds = Grounds::default();
        if self.verifies() {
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

    pub(super) fn checks(&self) -> Result<bool> {
        let options = &self.site.runner.options;
        if self.dry.is_some() || options.forces_check {
            return Ok(!self.looks);
        }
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
        let checked = |limit: i64| {
            u64::try_from(limit).ok().filter(|limit| *limit <= LONGEST_TIMEOUT).ok_or_else(|| {
                Diagnostic::invalid(format!("Timeout {limit} is invalid"))
                    .at(&self.site.task.span)
                    .hint(format!("give 1 to {LONGEST_TIMEOUT} seconds, or 0 for no limit"))
            })
        };
        let written = self.keywords().number(Keyword::Timeout)?.map(checked).transpose()?;
        Ok(Some(written.unwrap_or(self.site.runner.project.settings.task_timeout))
            .filter(|limit| *limit > 0))
    }

    /// Changes to the inventory are made at once, since they decide `changed`.
    fn accept(
        &self,
        executed: Executed,
        module: &Declaration,
        delegate: Option<&HostName>,
    ) -> Result<Finished> {
        let Executed { result, failure, updates, drafts } = executed;
        let mut finished = Finished { result, drafts, ..Finished::default() };
        if let Some(failure) = failure {
            finished.is_aborted = is_aborted(&failure, module)?;
            finished.is_overdue = failure.is_overdue;
            return Ok(finished);
        }
        let moves_facts = self.keywords().flag(Keyword::DelegateFacts)? == Some(true);
        let (inventory, changed) = (&self.site.runner.inventory, &mut finished.result.changed);
        for update in updates {
            match update {
                Update::AddHost { name, groups, variables } => {
                    let variables = NodeMap::from_data(&variables);
                    *changed |= inventory.write().add_host(&name, &groups, &variables)?;
                }
                Update::JoinGroup { group, parents } => {
                    *changed |= inventory.write().group_by(self.host, &group, &parents)?;
                }
                update => {
                    finished.updates.push((delegate.filter(|_| moves_facts).cloned(), update))
                }
            }
        }
        Ok(finished)
    }
}

/// An error if the failure is a mistake in the task itself.
fn is_aborted(failure: &Failure, module: &Declaration) -> Result<bool> {
    let Some(error) = &failure.diagnostic else { return Ok(failure.is_aborted) };
    match error.kind {
        Kind::Undefined | Kind::Unknown => Err(error.clone()),
        // `include_vars` returns a missing file as its result, which a playbook may accept.
        Kind::NotFound if !module.about.on_controller => Ok(true),
        _ => Ok(failure.is_aborted),
    }
}

fn connection_name(endpoint: &Endpoint) -> &'static str {
    match endpoint {
        Endpoint::Ssh(_) => "ansible.builtin.ssh",
        Endpoint::Local(_) => "ansible.builtin.local",
        Endpoint::Guest(_) => "guest",
    }
}
