//! One call of a [`Direct`] caller, with its entries in the journal and the ledger.

use std::sync::{Arc, OnceLock};

use converge_contract::journal::is_reversible;
use converge_contract::{About, Declaration, Effect, Failure, Plan, Task};
use converge_execute::{Call, Caller, Executed, Work, journal_irreversible};
use converge_host::journal::{Entry, Pace};
use converge_host::{Machine, Writer};
use converge_lang::{Map, NodeMap, json, secrets};
use futures::future::BoxFuture;

use super::{Direct, Manner, UpcomingReads};
use crate::TaskInfo;
use crate::runner::Interruption;
use crate::saved_plan::PlannedCall;

/// The circumstances of a call, and the step that it is part of.
#[derive(Default)]
pub struct Request {
    pub step: Option<Arc<TaskInfo>>,
    /// The step's own. `None` for a call that is no part of what the step manages, and so of no saved plan.
    pub arguments: Option<Arc<NodeMap>>,
    pub manner: Manner,
    pub coming: UpcomingReads,
    /// The name by which other steps watch this one.
    pub notifies: Option<String>,
    /// The names of the steps whose changes the call reacts to. Undoing those repeats it.
    pub answers: Vec<String>,
    /// Whether a condition let the call through, which `undo` could not ask again.
    pub is_guarded: bool,
}

/// A call under way.
struct Session<'a> {
    direct: &'a Direct,
    about: &'a About,
    host: Writer,
    task: Task,
    time_limit: Option<u64>,
    is_look: bool,
    is_trial: bool,
    /// The step and its arguments, if a saved plan is to have the call.
    step: Option<(Arc<TaskInfo>, Arc<NodeMap>)>,
    /// The journal's entry, if the call is one that `undo` repeats.
    reaction: Option<Entry>,
    /// Set once it has begun to change that machine.
    machine: OnceLock<Machine>,
}

impl Direct {
    /// Calls a native module.
    pub fn call(
        &self,
        module: &Declaration,
        arguments: &Map,
        request: Request,
    ) -> Result<Executed, Failure> {
        let reaction = reaction(module, arguments, &request);
        let arguments = NodeMap::from_data(arguments);
        let is_look = self.runner.is_look(&module.about, &arguments);
        let session = Session { reaction, ..self.session(&module.about, request, is_look)? };
        session.execute(Work::Module(module, &arguments))
    }

    /// Carries out a plan that the caller makes from the modules' resources.
    pub fn carry_out(
        &self,
        request: Request,
        plan: impl FnOnce(Task) -> BoxFuture<'static, Result<Plan, Failure>>,
    ) -> Result<Executed, Failure> {
        let about = About::default().prefetchable();
        let session = self.session(&about, request, false)?;
        session.execute(Work::Planning(plan(session.task.clone())))
    }

    fn session<'a>(
        &'a self,
        about: &'a About,
        request: Request,
        is_look: bool,
    ) -> Result<Session<'a>, Failure> {
        let Request { step, arguments, manner, coming, notifies, .. } = request;
        let options = &self.runner.options;
        let mut host = self.access(&manner)?;
        if about.prefetchable {
            host = self.prefetching(&host, coming);
        }
        let host = self.forecasting(host);
        let task = Task {
            host: (*host).clone(),
            span: step.as_ref().map(|step| step.span.clone()).unwrap_or_default(),
            is_dry_run: manner.check || options.check,
            warned: Arc::default(),
            has_private_source: Arc::default(),
            ..self.task.clone()
        };
        let journaling =
            options.journal.as_ref().filter(|journaling| journaling.covers(host.endpoint()));
        if let Some(journaling) = journaling.filter(|_| !task.is_dry_run && !is_look) {
            let (name, at_once) = (step.as_ref().map_or("", |step| &step.name), self.at_once);
            host.keep_journal(journaling.keeper(
                name,
                &task.span,
                notifies.as_slice(),
                Pace { batch: None, at_once },
                task.is_hidden,
            ));
        }
        let time_limit = manner.timeout.unwrap_or(self.runner.project.settings.task_timeout);
        let (time_limit, machine) = (Some(time_limit).filter(|limit| *limit > 0), OnceLock::new());
        let (is_trial, reaction) = (manner.check, None);
        let step = step.zip(arguments).filter(|_| !is_trial);
        Ok(Session {
            direct: self,
            about,
            host,
            task,
            time_limit,
            is_look,
            is_trial,
            step,
            reaction,
            machine,
        })
    }
}

fn reaction(module: &Declaration, arguments: &Map, request: &Request) -> Option<Entry> {
    if request.answers.is_empty() || !module.about.repeatable {
        return None;
    }
    let arguments = json::dump(&arguments.clone().into(), &json::Style::default());
    let is_plain = !request.is_guarded
        && !secrets::is_in_text(&arguments)
        && !secrets::is_in_value(&request.manner.environment.clone().into());
    Some(Entry::Handler {
        answers: request.answers.iter().map(|name| secrets::redact(name)).collect(),
        module: module.full_name().into(),
        arguments: is_plain.then_some(arguments),
        environment: if is_plain { request.manner.variables() } else { Vec::new() },
    })
}

impl Session<'_> {
    fn execute(&self, work: Work<'_>) -> Result<Executed, Failure> {
        let Self { direct, about, host, task, time_limit, .. } = self;
        let _change = (!about.prefetchable).then(|| direct.runner.connections.changes().begin());
        let call = Call { about, task, host, time_limit: *time_limit };
        let executed = direct.runtime.block_on(call.execute(work, self))?;
        let Executed { result, failure, .. } = &executed;
        // One that failed counts too: a restart that a bad file has broken is due once that is gone.
        match self.reaction.clone().filter(|_| result.changed || result.failed) {
            Some(entry) => _ = direct.runtime.block_on(host.journal_now(vec![entry])),
            None => journal_irreversible(host, result, task.is_hidden),
        }
        let is_unanswered = failure.as_ref().is_some_and(|it| it.unreachable || it.is_aborted);
        if result.changed || is_unanswered {
            self.note_in_ledger(true);
        }
        Ok(executed)
    }

    fn note_in_ledger(&self, is_sure: bool) {
        let Direct { runner, host, .. } = self.direct;
        if let Some(machine) = self.machine.get() {
            runner.note_in_ledger(host, host, machine, is_sure, self.about.one_command);
        }
    }
}

impl Caller for Session<'_> {
    async fn admit(&self, effects: &[Effect]) -> Result<(), Failure> {
        let Some((task, arguments)) = &self.step else { return Ok(()) };
        let call = PlannedCall {
            host: &self.direct.host,
            delegate: None,
            task,
            arguments,
            effects,
            reader: &self.task.host,
            is_dry_run: self.task.is_dry_run,
            is_hidden: false,
        };
        self.direct.runner.admit(call).await
    }

    fn is_trial(&self) -> bool {
        self.is_trial
    }
    async fn begin(&self, effects: &[Effect]) -> Result<bool, Failure> {
        if effects.is_empty() || self.is_look {
            return Ok(true);
        }
        if self.task.is_hidden {
            self.host.journal_hidden_work().await?;
        }
        _ = self.machine.set(self.host.machine().await?);
        self.note_in_ledger(effects.iter().any(is_reversible));
        Ok(true)
    }

    async fn killed(&self) {
        self.direct.runner.interrupted(Interruption::Kill).await;
    }
}
