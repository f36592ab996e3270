//! Ansible's counters for each host.

use std::collections::BTreeMap;

use converge_project::HostName;

use crate::{Status, TaskResult};

#[derive(Clone, Debug, Default)]
pub struct Recap {
    pub hosts: BTreeMap<HostName, Counters>,
    /// The results that a dry run could not tell.
    pub unknowns: usize,
    /// Those of them that may change a host.
    pub unjudged: usize,
    pub statistics: crate::Statistics,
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
    pub fn has_changes(&self) -> bool {
        self.hosts.values().any(|counters| counters.changed > 0)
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
