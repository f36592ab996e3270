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
}

/// Something that may change a host, for as long as this lives.
pub struct Change(Arc<Changes>);

impl Changes {
    pub fn begin(self: &Arc<Self>) -> Change {
        let mut state = self.0.lock();
        state.epoch += 1;
        state.under_way += 1;
        Change(self.clone())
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
    /// What [`Changes::idle_epoch`] will give after this change, unless another comes into play.
    pub(crate) fn idle_epoch_after(&self) -> Option<u64> {
        self.0.0.lock().epoch_with(1).map(|epoch| epoch + 1)
    }
}

impl Drop for Change {
    fn drop(&mut self) {
        let mut state = self.0.0.lock();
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
