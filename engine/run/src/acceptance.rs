//! Finds the results of `verify` that `converge.yaml` accepts, and the entries that fit nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use converge_contract::Effect;
use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Result};
use converge_project::playbook::Keyword;
use converge_project::settings::{Accepted, Finding};
use converge_project::{HostName, Inventory};

use crate::{Event, Recap, TaskInfo, TaskResult};

#[derive(Default)]
pub(crate) struct Acceptance {
    entries: Vec<Entry>,
    playbook: String,
    /// The loops with an item that is not accepted, by host and task.
    spoilt_loops: HashSet<(HostName, usize)>,
    /// The handlers that accepted drift notifies, by host and name.
    notified: HashSet<(HostName, String)>,
    hosts: BTreeMap<HostName, Tally>,
}

struct Entry {
    written: Accepted,
    hosts: Option<Vec<HostName>>,
    /// Whether its playbook has run.
    was_due: bool,
    used_on: BTreeSet<HostName>,
}

/// One host's results that a dry run could not tell, and those that are accepted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Unknown, able to change the host, and not accepted.
    pub unjudged: usize,
    pub accepted_changes: usize,
    pub accepted_unknowns: usize,
    /// Those of them that may change the host.
    pub accepted_unjudged: usize,
}

/// An entry that has fitted something.
#[derive(Clone, Debug)]
pub struct Excuse {
    pub pattern: String,
    pub reason: String,
    pub hosts: BTreeSet<HostName>,
}

impl Acceptance {
    pub fn new(written: &[Accepted], inventory: &Inventory) -> Result<Self> {
        let entry = |written: &Accepted| {
            let hosts = written.hosts.as_ref().map(|pattern| {
                inventory.selection(pattern).map_err(|error| error.at(&written.span))
            });
            let hosts = hosts.transpose()?.map(|selection| selection.hosts.into_iter().collect());
            Ok(Entry { written: written.clone(), hosts, was_due: false, used_on: BTreeSet::new() })
        };
        Ok(Self { entries: written.iter().map(entry).collect::<Result<_>>()?, ..Self::default() })
    }

    pub fn note(&mut self, event: &Event<'_>) {
        match *event {
            Event::PlaybookStarted { name, .. } => {
                self.playbook = name.into();
                self.entries
                    .iter_mut()
                    .for_each(|entry| entry.was_due |= entry.is_for_playbook(name));
            }
            Event::ItemFinished { task, host, result }
                if is_drift(result) && !self.accepts_drift(host, task, result) =>
            {
                self.spoilt_loops.insert((host.clone(), Arc::as_ptr(task).addr()));
            }
            Event::HostFinished { task, host, result } => self.count(host, task, result),
            _ => {}
        }
    }

    fn count(&mut self, host: &HostName, task: &Arc<TaskInfo>, result: &TaskResult) {
        let is_spoilt = self.spoilt_loops.remove(&(host.clone(), Arc::as_ptr(task).addr()));
        let is_due = self.is_notified(host, task);
        let has_drift = is_drift(result)
            && (is_due
                || if result.is_summary {
                    !is_spoilt
                } else {
                    self.accepts_drift(host, task, result)
                });
        let has_unknown =
            result.is_unknown && (is_due || self.accepts(Finding::Unknown, host, &task.name));
        if has_drift || has_unknown {
            self.notified.extend(names(task, Keyword::Notify).map(|name| (host.clone(), name)));
        }
        let tally = self.hosts.entry(host.clone()).or_default();
        tally.accepted_changes += usize::from(has_drift);
        tally.accepted_unknowns += usize::from(has_unknown);
        tally.accepted_unjudged += usize::from(has_unknown && result.may_change);
        tally.unjudged += usize::from(!has_unknown && result.may_change);
    }

    /// Another task that notifies it too is drift by itself.
    fn is_notified(&self, host: &HostName, task: &TaskInfo) -> bool {
        let mut own = names(task, Keyword::Name)
            .chain(names(task, Keyword::Listen))
            .chain([task.name.clone()]);
        task.is_handler && own.any(|name| self.notified.contains(&(host.clone(), name)))
    }

    /// By the task's name, or else by each thing that it would change.
    fn accepts_drift(&mut self, host: &HostName, task: &TaskInfo, result: &TaskResult) -> bool {
        let effects = Vec::from_iter(
            result.effects.iter().filter(|effect| !matches!(effect, Effect::Refresh)),
        );
        let mut is_listed = |effect: &&Effect| {
            matches!(effect, Effect::File(_) | Effect::State(_))
                && self.accepts(Finding::Drift, host, &effect.summary().1)
        };
        let listed = effects.iter().filter(|effect| is_listed(effect)).count();
        self.accepts(Finding::Drift, host, &task.name) || (listed > 0 && listed == effects.len())
    }

    fn accepts(&mut self, finding: Finding, host: &HostName, name: &str) -> bool {
        let fits = |entry: &&mut Entry| {
            let Accepted { pattern, .. } = &entry.written;
            entry.written.finding == finding
                && (pattern == name || fnmatch(pattern, name))
                && entry.hosts.as_ref().is_none_or(|hosts| hosts.contains(host))
                && entry.is_for_playbook(&self.playbook)
        };
        self.entries.iter_mut().filter(fits).map(|entry| entry.used_on.insert(host.clone())).count()
            > 0
    }

    pub fn add_to(&self, recap: &mut Recap) {
        let excuse = |Entry { written, used_on, .. }: &Entry| Excuse {
            pattern: written.pattern.clone(),
            reason: written.reason.clone(),
            hosts: used_on.clone(),
        };
        recap.excuses =
            self.entries.iter().filter(|entry| !entry.used_on.is_empty()).map(excuse).collect();
        recap.tallies = self.hosts.clone();
    }

    /// Only a run over all of an entry's hosts can tell that it fits nothing.
    pub fn stale(&self, recap: &Recap, is_limited: bool) -> impl Iterator<Item = Diagnostic> {
        let was_tried = move |entry: &&Entry| {
            entry.was_due
                && entry.hosts.as_ref().map_or(!is_limited, |hosts| {
                    hosts.iter().all(|host| recap.hosts.contains_key(host))
                })
        };
        self.entries.iter().filter(was_tried).filter(|entry| entry.used_on.is_empty()).map(
            |Entry { written, .. }| {
                Diagnostic::invalid(format!(
                    "`{}` is accepted, and no longer matches anything",
                    written.pattern
                ))
                .at(&written.span)
                .hint("remove the entry, so that it hides nothing later")
            },
        )
    }
}

impl Entry {
    fn is_for_playbook(&self, name: &str) -> bool {
        let fits = |pattern: &String| {
            let pattern = pattern.trim_start_matches("./");
            fnmatch(pattern, name) || std::path::Path::new(name).ends_with(pattern)
        };
        self.written.playbook.as_ref().is_none_or(fits)
    }
}

/// As the recap counts it.
fn is_drift(result: &TaskResult) -> bool {
    result.changed && !result.skipped && (!result.failed || result.ignored)
}

/// As they are written, so a templated name fits no other.
fn names(task: &TaskInfo, keyword: Keyword) -> impl Iterator<Item = String> {
    let nodes = task.written.iter().flat_map(move |task| task.frame.accumulated(keyword));
    nodes.filter_map(|node| node.as_str().map(String::from))
}
