//! What a dry run has left undone on each host, and so cannot know.
//!
//! Each cause is a diagnostic of the kind `Unknown`, whose message is a task's name.

use std::collections::HashMap;

use converge_lang::Diagnostic;
use converge_project::HostName;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

#[derive(Default)]
pub(crate) struct Doubts(Mutex<HashMap<HostName, HostDoubts>>);

/// Each is the last task of its kind.
#[derive(Clone, Default)]
pub(crate) struct HostDoubts {
    /// It would change something.
    pub drift: Option<Diagnostic>,
    /// It would change something other than a file, and so than what the forecast holds exactly.
    pub inexact: Option<Diagnostic>,
    /// It may leave anything anywhere, as a command or a package does.
    pub opaque: Option<Diagnostic>,
    pub installs: Option<Diagnostic>,
    /// It may define variables.
    pub defines: Option<Diagnostic>,
    /// The results that are only predicted, and may lack keys that the real ones have.
    pub predicted: Vec<(String, Diagnostic)>,
    /// The only task that may have notified the handler that runs next.
    pub notifier: Option<Diagnostic>,
}

impl Doubts {
    pub fn of(&self, host: &HostName) -> MappedMutexGuard<'_, HostDoubts> {
        MutexGuard::map(self.0.lock(), |hosts| hosts.entry(host.clone()).or_default())
    }
}

impl HostDoubts {
    pub fn into_any(self) -> Option<Diagnostic> {
        self.opaque.or(self.drift)
    }
}
