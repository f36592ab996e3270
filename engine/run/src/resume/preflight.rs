//! Checks all hosts before any is changed.
//!
//! It goes through the plays once in silence, taking results from the checkpoint as the run itself will.
//! A host is *held* at its first task that is still to be done, and the others go on without it.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use converge_lang::{NodeMap, Result, warnings};
use converge_project::HostName;
use converge_project::playbook::{Play, Playbook};
use futures::FutureExt;

use super::footprint::Input;
use super::probes::Past;
use super::record::Role;
use super::{Checkpoint, REFUSAL, State};
use crate::play::{self, Stop};
use crate::runner::Flow;
use crate::task::Site;
use crate::{Ending, Runner};

impl Runner {
    /// Fails only with a refusal. Any other error comes again in the run itself, at its place.
    pub(crate) async fn check_before_resuming(self: &Arc<Self>, playbooks: &[Playbook]) -> Flow {
        // With `--step`, only the user knows which tasks the earlier run has passed over.
        if !self.checkpoint.is_resuming() || self.options.step {
            return Ok(());
        }
        let inventory = self.inventory.read().clone();
        let (earlier, owed) = {
            let state = self.checkpoint.state.lock();
            (state.earlier.clone(), state.owed.clone())
        };
        self.checkpoint.is_checking.store(true, Ordering::Relaxed);
        let mut work = self.check_plays(playbooks).boxed();
        let checked = std::future::poll_fn(|task| warnings::muted(|| work.poll_unpin(task))).await;
        self.checkpoint.is_checking.store(false, Ordering::Relaxed);
        *self.inventory.write() = inventory;
        self.memory.rewind();
        self.start_over();
        let state = &mut *self.checkpoint.state.lock();
        (state.earlier, state.owed) = (earlier, owed);
        state.rewind();
        match checked {
            Err(errors) if errors.iter().any(|it| it.message.starts_with(REFUSAL)) => Err(errors),
            _ => Ok(()),
        }
    }

    async fn check_plays(self: &Arc<Self>, playbooks: &[Playbook]) -> Flow {
        for play in playbooks.iter().flat_map(|playbook| &playbook.plays) {
            if self.checkpoint.state.lock().is_all_checked()
                || self.is_interrupted()
                || play::run(self, play).await? == Some(Stop::Playbook)
            {
                break;
            }
        }
        match self.ending() {
            Ending::Succeeded => Ok(self.checkpoint.check_all_taken()?),
            _ => Ok(()),
        }
    }
}

impl State {
    fn is_all_checked(&self) -> bool {
        let mut tracks = self.earlier.tracks.values();
        self.readings.is_empty() && tracks.all(|it| it.steps.is_empty() && it.items.is_empty())
    }

    fn rewind(&mut self) {
        (self.stopped, self.machines, self.skipping, self.readings) = Default::default();
        (self.replaying, self.redoing, self.met, self.held, self.entered) = Default::default();
    }
}

impl Checkpoint {
    pub fn is_checking(&self) -> bool {
        self.is_checking.load(Ordering::Relaxed)
    }

    pub fn hold(&self, host: &HostName) {
        self.state.lock().held.insert(host.clone());
    }

    pub fn held(&self) -> HashSet<HostName> {
        self.state.lock().held.clone()
    }

    /// Whether a task that is due changes no host, and the earlier run has got past it.
    pub fn is_on_the_way(&self, site: &Site, host: &HostName) -> bool {
        let has_steps = self.with_track(host, |track| !track.steps.is_empty()) == Some(true);
        match Role::of(site) {
            None => true,
            Some(role) => {
                role == Role::Aside && has_steps || self.state.lock().redoing.contains_key(host)
            }
        }
    }

    /// Whether a step that is still to be checked has read the variables of another host.
    pub fn relies_on_other_hosts(&self) -> bool {
        let state = self.state.lock();
        let steps = state.earlier.tracks.values().flat_map(|track| &track.steps);
        let mut inputs = steps.flat_map(|step| step.marks.inputs.keys());
        inputs.any(|input| matches!(input, Input::HostVariable { .. } | Input::HostVariables))
    }

    /// Checks what can be known of a task that a held host has yet to come to.
    pub async fn check_ahead(&self, site: &Arc<Site>, host: &HostName) -> Result<()> {
        if site.gathers_facts() {
            Arc::make_mut(&mut self.state.lock().readings).forget_facts(host);
        }
        self.weigh_answers(site, host, Past::Due).await.map_err(|error| error.at(&site.task.span))
    }

    /// So that the run itself need not ask again.
    pub fn keep_prompted(&self, play: &Arc<Play>, answers: &Arc<NodeMap>) {
        self.state.lock().prompted.insert(Arc::as_ptr(play).addr(), answers.clone());
    }

    pub fn take_prompted(&self, play: &Arc<Play>) -> Option<Arc<NodeMap>> {
        self.state.lock().prompted.remove(&Arc::as_ptr(play).addr())
    }
}
