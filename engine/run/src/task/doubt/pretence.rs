//! Notices where `ansible_check_mode` makes a dry run go another way than the real one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_lang::scope::{Binding, Scope};
use converge_lang::template::Templar;
use converge_lang::{Result, Value};

use super::for_real;
use crate::task::{Finished, Job};

struct Watch {
    below: Arc<dyn Scope>,
    was_asked: AtomicBool,
}

impl Scope for Watch {
    fn get(&self, name: &str) -> Option<Binding> {
        self.was_asked.fetch_or(name == "ansible_check_mode", Ordering::Relaxed);
        self.below.get(name)
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.below.names()
    }
}

impl Job<'_> {
    /// Renders something that decides what later tasks or items do. Since lookups may have effects,
    /// it is rendered a second time only if it asks whether this is a dry run.
    pub(in crate::task) fn render_steering<T>(
        &self,
        render: impl Fn(&Templar) -> Result<T>,
        value_of: impl Fn(&T) -> Value,
    ) -> Result<T> {
        if !self.forecasts() {
            return render(&self.templar);
        }
        let below = self.templar.scope().clone();
        let watch = Arc::new(Watch { below, was_asked: AtomicBool::new(false) });
        let dry = render(&self.templar.within(watch.clone()))?;
        if watch.was_asked.load(Ordering::Relaxed) {
            let real = render(&for_real(&self.templar));
            let is_same = real.is_ok_and(|real| value_of(&real) == value_of(&dry));
            self.pretends.fetch_or(!is_same, Ordering::Relaxed);
        }
        Ok(dry)
    }

    /// The dry run goes on with the values that were meant for it, but vouches for nothing.
    pub(in crate::task) fn weigh_pretence(&self, Finished { result, .. }: &mut Finished) {
        let is_quiet = !result.changed && !result.failed;
        if self.pretends.load(Ordering::Relaxed) && is_quiet && self.site.would_run(&self.templar) {
            (result.is_unknown, result.may_change) = (true, true);
        }
    }
}
