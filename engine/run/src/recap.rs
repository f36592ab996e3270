//! Ansible's counters for each host.

use std::collections::BTreeMap;

use converge_project::HostName;

use crate::{Excuse, Status, Tally, TaskResult};

#[derive(Clone, Debug, Default)]
pub struct Recap {
    pub hosts: BTreeMap<HostName, Counters>,
    /// The results that a dry run could not tell.
    pub unknowns: usize,
    /// Those of them that may change a host.
    pub unjudged: usize,
    pub statistics: crate::Statistics,
    /// For `verify`.
    pub tallies: BTreeMap<HostName, Tally>,
    pub excuses: Vec<Excuse>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub ok: u32,
    pub changed: u32,
    pub unreachable: u32,
    pub failed: u32,
    pub skipped: u32,
    pub rescued: u32,
    pub ignored: u32,
}

impl Recap {
    /// Apart from those that `verify` has accepted.
    pub fn has_changes(&self) -> bool {
        self.hosts.keys().any(|host| self.drift(host) > 0)
    }

    pub fn drift(&self, host: &HostName) -> usize {
        let changed = self.hosts.get(host).map_or(0, |counters| counters.changed as usize);
        changed.saturating_sub(self.tallies.get(host).map_or(0, |tally| tally.accepted_changes))
    }

    pub(crate) fn has_unknowns(&self) -> bool {
        self.unknowns > self.tallies.values().map(|tally| tally.accepted_unknowns).sum()
    }

    pub fn has_unjudged(&self) -> bool {
        self.unjudged > self.tallies.values().map(|tally| tally.accepted_unjudged).sum()
    }

    pub(crate) fn of(&mut self, host: &HostName) -> &mut Counters {
        self.hosts.entry(host.clone()).or_default()
    }

    /// Also for includes and `meta` tasks, which have no counter.
    pub(crate) fn count_unknown(&mut self, result: &TaskResult) {
        self.unknowns += usize::from(result.is_unknown);
        self.unjudged += usize::from(result.may_change);
    }

    pub(crate) fn count(&mut self, host: &HostName, result: &TaskResult) {
        self.count_unknown(result);
        let counters = self.of(host);
        match result.status() {
            Status::Skipped => counters.skipped += 1,
            Status::Unreachable if !result.ignored => counters.unreachable += 1,
            Status::Failed if result.rescued => counters.rescued += 1,
            Status::Failed if !result.ignored => counters.failed += 1,
            _ => {
                counters.ok += 1;
                counters.changed += u32::from(result.changed);
                counters.ignored += u32::from(result.ignored);
            }
        }
    }
}
