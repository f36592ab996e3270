//! What a dry run has left undone on each host, and so cannot know.
//!
//! Each cause is a diagnostic of the kind `Unknown`, whose message is a task's name.

mod trace;

use std::collections::HashMap;
use std::sync::Arc;

use converge_lang::Diagnostic;
use converge_project::HostName;
use converge_project::playbook::Meta;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
pub(crate) use trace::{Search, Trace, Words};

#[derive(Default)]
pub(crate) struct Unknowns(Mutex<HashMap<HostName, HostUnknowns>>);

/// Each single cause is the last task of its kind.
#[derive(Clone, Default)]
pub(crate) struct HostUnknowns {
    /// It would change something.
    pub drift: Option<Diagnostic>,
    /// It may leave anything anywhere, as a command or a package does.
    pub opaque: Option<Diagnostic>,
    pub installs: Option<Diagnostic>,
    /// Whether a real run may have done anything here by now, even under `changed_when: false`.
    pub is_behind: bool,
    /// The changes whose reach is known.
    pub traces: Vec<Arc<Trace>>,
    /// It may define variables.
    pub defines: Option<Diagnostic>,
    /// The results that are only predicted, and may lack keys that the real ones have.
    pub predicted: Vec<(String, Diagnostic)>,
    /// The only task that may have notified the handler that runs next.
    pub notifier: Option<Diagnostic>,
    /// The `meta` tasks that may have ended the play or the role for the host.
    pub exits: Vec<(Meta, Diagnostic)>,
}

impl Unknowns {
    pub fn of(&self, host: &HostName) -> MappedMutexGuard<'_, HostUnknowns> {
        MutexGuard::map(self.0.lock(), |hosts| hosts.entry(host.clone()).or_default())
    }

    /// A new play starts for every host, whatever ended the last one.
    pub fn forget_exits(&self) {
        for unknowns in self.0.lock().values_mut() {
            unknowns.exits.clear();
        }
    }

    pub fn forget_role_exits(&self, hosts: &[HostName]) {
        let mut all = self.0.lock();
        for host in hosts {
            if let Some(unknowns) = all.get_mut(host) {
                unknowns.exits.retain(|(meta, _)| *meta != Meta::EndRole);
            }
        }
    }
}

impl HostUnknowns {
    pub fn into_any(self) -> Option<Diagnostic> {
        self.opaque.or(self.drift)
    }

    /// The task that may yet bring what was not found.
    pub fn excuse(&self, search: &Search) -> Option<Diagnostic> {
        let related = || self.traces.iter().rfind(|trace| trace.may_bring(search));
        let cause = self.installs.as_ref().or_else(|| related().map(|trace| &trace.cause));
        cause.or(self.opaque.as_ref()).cloned()
    }

    /// The task on which it depends whether the host gets this far.
    pub fn exit(&self) -> Option<Diagnostic> {
        self.exits.last().map(|(_, cause)| cause.clone())
    }
}
