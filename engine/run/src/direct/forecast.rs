//! In a dry run, a step sees the host as the earlier steps would have left it.

use std::sync::atomic::Ordering;

use converge_host::Writer;

use super::Direct;
use crate::TaskInfo;

impl Direct {
    /// Also tells whether `work` may have been answered from what is only planned.
    pub fn noting_forecast<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let before = self.plain.overlay_hits();
        (work(), self.plain.overlay_hits() != before)
    }

    /// Does `work` on the host as it is now.
    pub fn without_forecast<T>(&self, work: impl FnOnce() -> T) -> T {
        let had_forecast = self.has_forecast.swap(false, Ordering::Relaxed);
        let done = work();
        self.has_forecast.store(had_forecast, Ordering::Relaxed);
        done
    }

    /// Tells a saved plan that the dry run cannot say all that this step will do.
    pub fn note_unknown(&self, step: &TaskInfo) {
        if let Some(recorder) = self.runner.recorder() {
            recorder.note_unknown(&self.host, step);
        }
    }

    /// Whether a step has been refused by the saved plan that the run is held to.
    pub fn has_strayed(&self) -> bool {
        self.runner.hold().is_some_and(|hold| hold.has_strayed(&self.host))
    }

    pub(super) fn forecasting(&self, host: Writer) -> Writer {
        if self.has_forecast.load(Ordering::Relaxed) {
            host.read_through_overlay();
        }
        host
    }
}
