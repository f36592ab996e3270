//! What a run tells its checkpoint.

use std::sync::Arc;

use converge_host::Machine;
use converge_host::journal::next_moment;
use converge_lang::{Result, secrets};
use converge_project::HostName;
use converge_project::playbook::Task;

use super::handlers::HandlerLine;
use super::log::Log;
use super::record::{Attempt, HostEvent, Item, Record, Role, Step, Wording};
use super::stored::Stored;
use super::{Checkpoint, Digest, Done, Marks};
use crate::task::{Finished, Site};
use crate::{Runner, state_files};

/// A step that waits for its host's failure to be written ahead of it.
pub(crate) struct Pending {
    step: Step,
    /// The place of the one that it replaces.
    replaces: Option<usize>,
}

impl Runner {
    /// Before the run overwrites them, since the tasks so far have seen these.
    pub(crate) fn keep_cached_facts(&self, host: &HostName) {
        if !self.checkpoint.is_checking()
            && self.checkpoint.state.lock().cached.insert(host.clone())
            && let Some(facts) = self.memory.found(host)
        {
            let (name, facts) = (host.to_string(), Stored::of(&facts.into()));
            // A kill must not leave the steps without them.
            let is_urgent = self.checkpoint.state.lock().log.as_ref().is_some_and(Log::is_on_disk);
            self.checkpoint.write(&Record::Cached { name, facts }, is_urgent);
        }
    }
}

impl Checkpoint {
    /// Before a host gets a request that changes it.
    pub fn begin(
        &self,
        site: &Site,
        host: &HostName,
        item: Option<Digest>,
        machine: &Machine,
        marks: Marks,
    ) {
        let Wording { text: task, call, .. } = self.state.lock().wording(&site.task);
        let name = secrets::redact(&site.info.name);
        let attempt = Attempt { task, call, name, item, address: machine.address.clone(), marks };
        self.add(host, HostEvent::Began(attempt), true);
    }

    /// What was begun is known to have failed.
    pub fn fail_attempt(&self, task: &Arc<Task>, host: &HostName, item: Option<Digest>) {
        let task = self.state.lock().wording(task).text;
        self.add(host, HostEvent::Failed { task, item }, true);
    }

    pub fn add_item(&self, site: &Site, host: &HostName, value: Digest, finished: &Finished) {
        let (wording, marks) = (self.state.lock().wording(&site.task), finished.marks.clone());
        let (changed, done) = (finished.result.changed, Stored::of(&Done::of_item(finished).0));
        let is_urgent = marks.has_acted;
        let item = Item { wording, value, changed, marks: marks.compacted(), done };
        self.add(host, HostEvent::Item(item), is_urgent);
    }

    /// `None` for a result that is not to be kept.
    pub fn step(&self, site: &Site, host: &HostName, finished: &mut Finished) -> Option<Pending> {
        let role = Role::of(site)?;
        let (wording, replaces) = {
            let state = &mut *self.state.lock();
            let replaces = state.redoing.remove(host);
            let is_new = replaces.is_some() || !state.replaying.contains(host);
            (state.log.is_some() && is_new).then(|| (state.wording(&site.task), replaces))?
        };
        let result = &finished.result;
        let step = Step {
            wording,
            name: secrets::redact(&site.info.name),
            role,
            is_loop: site.task.repeat.is_some(),
            changed: result.changed,
            has_failed: (result.failed || result.unreachable) && !result.ignored,
            done: Stored::of(&Done::of(finished).0),
            marks: std::mem::take(&mut finished.marks).compacted(),
        };
        Some(Pending { step, replaces })
    }

    pub fn add_step(&self, host: &HostName, Pending { step, replaces }: Pending) {
        let is_urgent = step.marks.has_acted;
        let event = match replaces {
            Some(place) => HostEvent::Redone(place, step),
            None => HostEvent::Step(step),
        };
        self.add(host, event, is_urgent);
    }

    /// Output that is about to be masked, and that only this run has seen.
    pub fn add_secret(&self, secret: String) {
        if !secrets::is_in_text(&secret) {
            self.write(&Record::Secret(secret), false);
        }
    }

    pub fn knows_machine_of(&self, name: &HostName) -> bool {
        self.state.lock().machines.contains_key(name)
    }

    pub fn add_machine(&self, name: &HostName, machine: Machine) {
        let before = self.state.lock().machines.insert(name.clone(), machine.clone());
        if before.as_ref() != Some(&machine) {
            let (name, at) = (name.to_string(), next_moment());
            self.write(&Record::Machine { name, at, machine }, false);
        }
    }

    pub fn fail(&self, host: &HostName) {
        let mut state = self.state.lock();
        let is_live = !state.replaying.contains(host);
        let was_logged = state.stopped.get(host) == Some(&true);
        state.stopped.insert(host.clone(), is_live || was_logged);
        drop(state);
        if is_live {
            self.add(host, HostEvent::Stopped, false);
        }
    }

    /// Those of the hosts that have no open failure.
    pub fn well(&self, hosts: &[HostName]) -> Vec<HostName> {
        let state = self.state.lock();
        hosts.iter().filter(|host| !state.stopped.contains_key(*host)).cloned().collect()
    }

    pub fn rescue(&self, host: &HostName) {
        let was_logged = self.state.lock().stopped.remove(host);
        if was_logged == Some(true) {
            self.add(host, HostEvent::Rescued, true);
        }
    }

    /// The host has finished a play.
    pub fn complete(&self, host: &HostName) {
        self.rescue(host);
        self.with_log(|log| match log.has_handler_lines() {
            true => log.add_handler_line(&HandlerLine::Closed { host: host.to_string() }),
            false => Ok(()),
        });
    }

    fn add(&self, host: &HostName, event: HostEvent, is_urgent: bool) {
        self.write(&Record::Host { name: host.to_string(), at: next_moment(), event }, is_urgent);
    }

    pub(super) fn write(&self, record: &Record, is_urgent: bool) {
        if self.is_checking() || self.state.lock().log.is_none() {
            return;
        }
        let line = state_files::json_line(record);
        self.with_log(|log| {
            log.add(line.into_bytes())?;
            if is_urgent { log.flush() } else { Ok(()) }
        });
    }

    /// A checkpoint with a gap would repeat what is done, so one that cannot be written is given up.
    pub(super) fn with_log(&self, work: impl FnOnce(&mut Log) -> Result<()>) {
        if self.is_checking() {
            return;
        }
        let state = &mut *self.state.lock();
        if let Some(Err(error)) = state.log.as_mut().map(work) {
            _ = state.log.take().map(Log::discard);
            self.warnings.warn(error.hint("this run goes on, but cannot be resumed"));
        }
    }
}
