//! Continuing a run that failed or was killed.
//!
//! A run keeps a checkpoint: what each task used and gave on each host. The next one goes through the
//! same plays and takes results from that checkpoint while there are any, so includes, batches, variables
//! and notifications all come about as they did. Before it takes one, it checks that an unbroken
//! run of today's files would have done the same, and that the host is still as it was left.

mod digest;
mod done;
mod drift;
mod earlier;
mod edit;
mod footprint;
mod handlers;
mod log;
mod machines;
mod notifying;
mod preflight;
mod probes;
mod readings;
mod record;
mod recording;
mod replay;
mod seal;
mod start;
mod store;
mod stored;
mod version1;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use converge_host::Machine;
use converge_lang::{Diagnostic, Kind, NodeMap, Warnings};
use converge_project::HostName;
use converge_project::playbook::Task;
pub(crate) use digest::Digest;
use digest::Digests;
pub(crate) use done::Done;
use earlier::Earlier;
pub(crate) use earlier::Outcome;
pub(crate) use edit::Edit;
pub(crate) use footprint::{Footprint, Marks};
pub use handlers::OwedHandler;
use log::Log;
use parking_lot::Mutex;
pub(crate) use readings::{Cause, Readings, Refreshed};
use record::Wording;
pub(crate) use record::of_json as item_digest;
pub(crate) use replay::Replay;
pub use start::{Resuming, UnknownCommands};
pub use store::{CommandLine, Saved, Store};
use stored::KnownSecrets;

use crate::task::Answer;

const REFUSAL: &str = "cannot resume, since ";

pub(crate) struct Checkpoint {
    /// Whether the run is only checking the hosts so far. It then writes and reports nothing.
    is_checking: AtomicBool,
    state: Mutex<State>,
    digests: Arc<Digests>,
    secrets: KnownSecrets,
    warnings: Warnings,
}

#[derive(Default)]
struct State {
    /// `None` if no checkpoint is kept.
    log: Option<Log>,
    /// By the task's address.
    wordings: HashMap<usize, (Arc<Task>, Wording)>,
    /// The hosts with a failure that nothing has rescued, and whether the log has it.
    stopped: HashMap<HostName, bool>,
    machines: HashMap<HostName, Machine>,
    /// What earlier runs have left, by host.
    owed: HashMap<String, Vec<OwedHandler>>,
    /// Names the run's inventory.
    inventory: String,
    /// The hosts on which a handler has just been skipped.
    skipping: HashSet<HostName>,
    /// Those whose cached facts the log has.
    cached: HashSet<HostName>,

    /// The rest is about the run that this one continues.
    earlier: Earlier,
    is_forced: bool,
    /// Whether the user has agreed to go on after `converge exec`.
    accepts_exec: bool,
    /// The hosts that have not come to a step of their own yet.
    replaying: HashSet<HostName>,
    /// The place of the step that each is taking again.
    redoing: HashMap<HostName, usize>,
    /// Those that have come to any task.
    met: HashSet<HostName>,
    /// Those that have come to a task that is due.
    entered: HashSet<HostName>,
    /// Those that go no further while the others are checked.
    held: HashSet<HostName>,
    visits: machines::Visits,
    /// What the step at a host's place gives now, if it has been asked again.
    answers: HashMap<(HostName, usize), Option<Answer>>,
    readings: Arc<Readings>,
    /// What `vars_prompt` has been told during the check, by the play's address.
    prompted: HashMap<usize, Arc<NodeMap>>,
}

impl Checkpoint {
    pub fn new(warnings: Warnings) -> Self {
        let (is_checking, state, digests, secrets) = Default::default();
        Self { is_checking, state, digests, secrets, warnings }
    }

    /// `None` if no checkpoint is kept.
    pub fn footprint(&self) -> Option<Arc<Footprint>> {
        self.state.lock().log.is_some().then(|| Footprint::new(self.digests.clone()))
    }
}

impl State {
    fn wording(&mut self, task: &Arc<Task>) -> Wording {
        let known = self.wordings.entry(Arc::as_ptr(task).addr());
        known.or_insert_with(|| (task.clone(), Wording::of(task))).1
    }
}

fn refusal(reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Kind::Usage, format!("{REFUSAL}{reason}"))
}

/// One that the user may know better about.
fn doubt(reason: impl std::fmt::Display) -> Diagnostic {
    refusal(reason).hint(
        "start a new run, which also runs the pending handlers; `converge resume --force` goes on all the same",
    )
}
