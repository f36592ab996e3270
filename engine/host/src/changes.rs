//! Whether anything may have changed any host of the run. Hosts can share a file system.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

#[derive(Default)]
pub struct Changes(Mutex<State>);

#[derive(Default)]
struct State {
    /// Counts the starts and the ends of changes.
    epoch: u64,
    under_way: usize,
    /// When the last job that nobody waits for is killed.
    jobs_end: Option<Instant>,
    generation: Generation,
}

/// The `become` sessions that a change may leave with old groups, limits or variables.
#[derive(Clone, Copy)]
pub(crate) enum Outdated {
    AllButRoots,
    All,
}

/// Counts the changes of each kind of [`Outdated`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Generation {
    all_but_roots: u64,
    all: u64,
}

impl Generation {
    /// Whether a session that began in `earlier` is still as a new one would be.
    pub fn keeps(self, earlier: Self, is_root: bool) -> bool {
        self.all == earlier.all && (is_root || self.all_but_roots == earlier.all_but_roots)
    }
}

/// Something that may change a host, for as long as this lives.
pub struct Change {
    changes: Arc<Changes>,
    outdates: Option<Outdated>,
}

impl Changes {
    pub fn begin(self: &Arc<Self>) -> Change {
        let mut state = self.0.lock();
        state.epoch += 1;
        state.under_way += 1;
        Change { changes: self.clone(), outdates: None }
    }

    pub(crate) fn generation(&self) -> Generation {
        self.0.lock().generation
    }

    pub(crate) fn job_until(&self, deadline: Instant) {
        let mut state = self.0.lock();
        state.jobs_end = state.jobs_end.max(Some(deadline));
    }

    /// `None` while anything is under way. Equal values mean that nothing began in between.
    pub(crate) fn idle_epoch(&self) -> Option<u64> {
        self.0.lock().epoch_with(0)
    }
}

impl Change {
    /// On every host, since two names may be one machine.
    pub(crate) fn outdate(&mut self, sessions: Outdated) {
        self.outdates = Some(sessions);
    }
    /// What [`Changes::idle_epoch`] will give after this change, unless another comes into play.
    pub(crate) fn idle_epoch_after(&self) -> Option<u64> {
        self.changes.0.lock().epoch_with(1).map(|epoch| epoch + 1)
    }
}

impl Drop for Change {
    fn drop(&mut self) {
        let mut state = self.changes.0.lock();
        match self.outdates {
            Some(Outdated::AllButRoots) => state.generation.all_but_roots += 1,
            Some(Outdated::All) => state.generation.all += 1,
            None => {}
        }
        state.epoch += 1;
        state.under_way -= 1;
    }
}

impl State {
    fn epoch_with(&self, under_way: usize) -> Option<u64> {
        let has_job = self.jobs_end.is_some_and(|end| end > Instant::now());
        (self.under_way == under_way && !has_job).then_some(self.epoch)
    }
}
