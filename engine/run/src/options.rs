//! What the command line decides about a run, beyond the settings.

use converge_execute::Journaling;
use converge_project::playbook::TagFilter;

#[derive(Clone)]
pub struct Options {
    pub check: bool,
    /// Later tasks of a dry run see what earlier ones have planned.
    pub verifies: bool,
    pub unknowns: UnknownPolicy,
    /// A dry run really runs the commands that have `changed_when: false`.
    pub runs_probes: bool,
    /// A dry run is one also for the tasks that have `check_mode: false`.
    pub forces_check: bool,
    /// Run everything again, and fail if that changes anything.
    pub twice: bool,
    /// Report commands' output while they run.
    pub streams: bool,
    pub journal: Option<Journaling>,
    /// `None` for a dry run, unless that is of `undo`, which reads it.
    pub ledger: Option<std::sync::Arc<crate::Ledger>>,
    pub diff: bool,
    /// No diffs, whatever a task's keyword says.
    pub no_diff: bool,
    pub verbosity: u8,
    /// How many hosts work at once.
    pub forks: usize,
    /// Whether hosts that have to wait for a fork start in the play's order.
    pub keeps_host_order: bool,
    pub tags: TagFilter,
    /// Patterns that a host must all match, such as `--limit`.
    pub limits: Vec<String>,
    /// One more, which spares localhost where the playbooks choose their hosts by it.
    pub target: Option<String>,
    pub start_at_task: Option<String>,
    /// Ask before each task.
    pub step: bool,
    pub flush_cache: bool,
    /// Keep other runs off each SSH host that this one uses.
    pub locks: bool,
    pub prefetches: bool,
    pub slice: Option<crate::Slice>,
    /// Whether the results are what the run is for. Never set by `-v`, which changes nothing on a host.
    pub reports_values: bool,
    pub connection_password: Option<String>,
    pub become_password: Option<String>,
}

/// What `verify` makes of the results that it cannot tell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum UnknownPolicy {
    /// Those that may change a host keep it from succeeding.
    #[default]
    Reported,
    Allowed,
    /// Every one of them is drift.
    Drift,
}

impl Options {
    /// The limit that the user has set, which `undo` keeps to as well.
    pub(crate) fn hosts_at_once(&self) -> Option<usize> {
        self.keeps_host_order.then_some(self.forks)
    }
}
