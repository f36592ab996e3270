//! Which files may hold what a task with `no_log` has written, so that no later task keeps a copy.
//!
//! A command may write anywhere, and a link may hide a name. So that is any file that is as new as
//! the first such task, unless the run has written it in plain view since the last.

use std::collections::HashSet;

use crate::read::Stat;

#[derive(Default)]
pub(super) struct Hidden {
    /// By the host's clock, in whole seconds, as a file's time may be.
    pub since: Option<f64>,
    in_plain_view: HashSet<String>,
}

impl Hidden {
    pub fn since(time: f64) -> Self {
        Self { since: Some(time), in_plain_view: HashSet::new() }
    }

    pub fn may_be_in(&self, path: &str, stat: &Stat) -> bool {
        let is_new = |since: f64| stat.is_directory() || stat.is_file() && stat.modified >= since;
        self.since.is_some_and(is_new) && !self.in_plain_view.contains(path)
    }

    pub fn clear(&mut self, path: &str) {
        if self.since.is_some() {
            self.in_plain_view.insert(path.to_owned());
        }
    }
}
