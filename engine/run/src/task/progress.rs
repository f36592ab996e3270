//! What a task tells the checkpoint and the ledger, before it changes a host and after.

use converge_contract::journal::is_reversible;
use converge_contract::{Declaration, Effect, Failure};
use converge_host::{Machine, Writer};
use converge_lang::{NodeMap, Result, map, secrets};
use converge_project::HostName;
use converge_project::playbook::Keyword;
use parking_lot::Mutex;

use super::{Finished, TaskContext};
use crate::TaskResult;
use crate::resume::{Checkpoint, Digest, Edit, Marks, Outcome};
use crate::secrets::PAYLOAD;

/// That of one item, or of a task without a loop.
#[derive(Default)]
pub(super) struct Progress {
    item: Option<Digest>,
    /// What an edit of the earlier run was to leave, if that was cut off.
    earlier_edit: Mutex<Option<Digest>>,
    begun: Mutex<Option<Begun>>,
}

struct Begun {
    name: HostName,
    machine: Machine,
    is_command: bool,
    is_look: bool,
    /// Withdraws what it was to notify.
    token: Option<u64>,
    /// Whether the host has said how it went.
    is_answered: bool,
}

impl Progress {
    pub fn of_item(item: Option<Digest>) -> Self {
        Self { item, ..Self::default() }
    }
}

impl TaskContext<'_> {
    /// Takes the item's result from the run that this one continues, or else runs it.
    pub(super) async fn run_item(&self) -> Finished {
        let (checkpoint, Some(item)) = (&self.site.runner.checkpoint, self.progress.item) else {
            return self.run().await;
        };
        if let Some(done) = checkpoint.earlier_item(self.host, item) {
            return done;
        }
        let mut finished = self.run().await;
        self.add_marks(&mut finished);
        let result = &finished.result;
        if result.was_applied && (result.ignored || !result.failed && !result.unreachable) {
            checkpoint.add_item(self.site, self.host, item, &finished);
        }
        finished
    }

    pub(super) fn add_marks(&self, finished: &mut Finished) {
        if let Some(footprint) = &self.footprint {
            finished.marks.add(&footprint.take());
        }
    }

    pub(super) async fn attempt_where_left(&self) -> Result<Finished> {
        let checkpoint = &self.site.runner.checkpoint;
        let take = || checkpoint.take_open(self.site, self.host, self.progress.item);
        let (open, marks) = (!self.site.is_unseen).then(take).flatten().unzip();
        *self.progress.earlier_edit.lock() = marks.and_then(|marks| marks.edit);
        let mut finished = match open {
            Some(Outcome::Skipped) => self.taken_as_done(),
            _ => self.attempt_until_done(open.is_some()).await?,
        };
        if open == Some(Outcome::Skipped) && finished.result.changed {
            finished.notifications = self.notifications()?;
        }
        let result = &finished.result;
        if let Some(begun) = self.progress.begun.lock().take().filter(|begun| begun.is_answered) {
            if let Some(token) = begun.token.filter(|_| result.failed || !result.changed) {
                checkpoint.withdraw(token);
            }
            if result.failed {
                checkpoint.fail_attempt(&self.site.task, self.host, self.progress.item);
            }
        }
        Ok(finished)
    }

    /// Its output is lost, so a task that reads that fails.
    fn taken_as_done(&self) -> Finished {
        let values = map! { "msg" => "taken as done by `--skip-unknown`" };
        let changed = !self.leaves_nothing();
        let result = TaskResult { changed, values, was_applied: true, ..TaskResult::default() };
        let marks = Marks { is_command: true, has_acted: true, ..Marks::default() };
        Finished { result, marks, ..Finished::default() }
    }

    /// Whether the earlier run has made this very edit, and only did not hear of it.
    pub(super) fn has_landed(&self, arguments: &NodeMap, effects: &[Effect]) -> bool {
        let earlier = self.progress.earlier_edit.lock().take();
        earlier.is_some() && earlier == Edit::of(arguments, effects).map(|edit| edit.before)
    }

    pub(super) async fn note_beginning(
        &self,
        module: &Declaration,
        arguments: &NodeMap,
        effects: &[Effect],
        host: &Writer,
    ) -> Result<(), Failure> {
        let runner = &self.site.runner;
        if effects.is_empty() || self.footprint.is_none() && runner.options.ledger.is_none() {
            return Ok(());
        }
        let name = self.delegate()?.unwrap_or_else(|| self.host.clone());
        let machine = host.machine().await?;
        // A package manager's unknowns are settled by asking it again.
        let can_ask_again = module.about.can_be_planned_later() && !module.about.one_command;
        let is_command =
            !can_ask_again && effects.iter().any(|it| matches!(it, Effect::Unknown(_)));
        let is_look = self.is_look(module, arguments);
        let mut begun =
            Begun { name, machine, is_command, is_look, token: None, is_answered: false };
        if effects.iter().any(is_reversible) {
            self.note_in_ledger(&begun, true);
        } else if !self.leaves_nothing() && !is_look {
            self.note_in_ledger(&begun, false);
        }
        let earlier_attempt = self.progress.begun.lock().take();
        if let Some(footprint) = &self.footprint {
            let touched = effects.iter().filter_map(Checkpoint::touched_by).collect();
            let edit = Edit::of(arguments, effects).map(|edit| edit.after);
            let marks = Marks { touched, is_command, edit, has_acted: true, ..Marks::default() };
            footprint.add(&marks);
            self.note_machine(&begun.name, begun.machine.clone(), host);
            runner.checkpoint.begin(
                self.site,
                self.host,
                self.progress.item,
                &begun.machine,
                marks,
            );
            begun.token = earlier_attempt.and_then(|it| it.token).or_else(|| self.note_notifying());
        }
        *self.progress.begun.lock() = Some(begun);
        Ok(())
    }

    fn note_notifying(&self) -> Option<u64> {
        let names: Vec<_> = self.notifications().ok()?.into_iter().map(|(name, _)| name).collect();
        let notifies = !names.is_empty() && !self.leaves_nothing();
        notifies.then(|| self.site.runner.checkpoint.notify(self.site, self.host, &names))
    }

    pub(super) async fn note_applied(&self, result: &TaskResult, host: &Writer) {
        let Some(footprint) = self.footprint.as_ref().filter(|_| result.was_applied) else {
            return;
        };
        let is_journaled = |effect: &Effect| match effect {
            Effect::File(change) => host.has_journaled(&change.path),
            _ => false,
        };
        let is_journaled = !result.failed && result.effects.iter().any(is_journaled);
        footprint.add(&Marks { is_journaled, ..Marks::default() });
        let name = result.delegate.as_deref().map_or(self.host.clone(), HostName::from);
        if !result.unreachable
            && !result.failed
            && !self.site.runner.checkpoint.knows_machine_of(&name)
            && !self.is_for_controller(&name, host)
            && let Ok(machine) = host.machine().await
        {
            self.note_machine(&name, machine, host);
        }
    }

    /// After `changed_when` has had its say.
    pub(super) fn note_judged(&self, Finished { result, is_aborted, .. }: &Finished) {
        if let Some(begun) = &mut *self.progress.begun.lock() {
            // A job that is killed at its limit has no exit code.
            let is_cut_off = result.failed && self.is_job() && !result.values.contains_key("rc");
            begun.is_answered = !result.unreachable && !is_aborted && !is_cut_off;
            let may_have_changed = result.changed || !begun.is_answered && !self.leaves_nothing();
            if may_have_changed && !begun.is_look {
                self.note_in_ledger(begun, true);
            }
        }
    }

    /// A command's output cannot be had again, so the checkpoint has to keep it although it is secret.
    pub(super) fn keep_secret_output(&self, result: &TaskResult) {
        if self.progress.begun.lock().as_ref().is_some_and(|begun| begun.is_command) {
            let payload = PAYLOAD.iter().filter_map(|key| result.values.get(*key));
            for text in payload.flat_map(secrets::texts) {
                self.site.runner.checkpoint.add_secret(text);
            }
        }
    }

    /// Other runs have every right to use the controller too.
    pub(super) fn is_for_controller(&self, name: &HostName, host: &Writer) -> bool {
        name != self.host && matches!(host.endpoint(), converge_host::Endpoint::Local(_))
    }

    fn note_machine(&self, name: &HostName, machine: Machine, host: &Writer) {
        if !self.is_for_controller(name, host) {
            self.site.runner.checkpoint.add_machine(name, machine);
        }
    }

    pub(super) fn is_job(&self) -> bool {
        self.keywords()
            .number(Keyword::Async)
            .is_ok_and(|limit| limit.is_some_and(|limit| limit > 0))
    }

    pub(super) fn is_look(&self, module: &Declaration, arguments: &NodeMap) -> bool {
        self.site.runner.is_look(&module.about, arguments)
    }

    fn note_in_ledger(&self, Begun { name, machine, .. }: &Begun, is_sure: bool) {
        let is_command = self.site.module().is_some_and(|module| module.about.one_command);
        self.site.runner.note_in_ledger(name, self.host, machine, is_sure, is_command);
    }
}
