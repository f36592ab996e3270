//! Holds each call of a real run to the saved plan, after it is planned afresh and before it is applied.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use converge_contract::Failure;
use converge_lang::{Diagnostic, Kind};
use converge_project::HostName;
use indexmap::IndexMap;
use parking_lot::Mutex;

use super::PlannedCall;
use super::change::{self, Change, ChangeKind};
use super::digest::{Digest, Key};
use super::format::{SavedPlan, Step};
use super::recorder::{arguments_digest, name_of, task_id};
use crate::TaskInfo;

pub struct Hold {
    plan: SavedPlan,
    key: Key,
    /// The machines on which something has run whose every consequence no plan can list.
    disturbed: Mutex<HashSet<String>>,
    /// The files that the plan has as new, and that such a run has brought, with their machines.
    brought: Mutex<HashSet<(String, Digest)>>,
    /// The hosts that have left the plan. Nothing more is changed on them.
    strayed: Mutex<HashSet<HostName>>,
    /// The tasks that ran although the plan could not tell what they do, with their hosts.
    unreviewed: Mutex<IndexMap<String, BTreeSet<HostName>>>,
}

impl Hold {
    pub fn new(plan: SavedPlan, key: Key) -> Arc<Self> {
        let (disturbed, brought, strayed, unreviewed) = Default::default();
        Arc::new(Self { plan, key, disturbed, brought, strayed, unreviewed })
    }

    pub fn unreviewed(&self) -> IndexMap<String, BTreeSet<HostName>> {
        self.unreviewed.lock().clone()
    }

    pub(crate) fn has_strayed(&self, host: &HostName) -> bool {
        self.strayed.lock().contains(host)
    }

    pub(super) async fn admit(&self, call: &PlannedCall<'_>) -> Result<(), Failure> {
        if call.effects.is_empty() {
            return Ok(());
        }
        if self.has_strayed(call.host) {
            return Err(
                self.stray(call.host, "an earlier task has left the plan on this host".into())
            );
        }
        let id = task_id(call.task, &self.key);
        let machine = call.shared_machine().unwrap_or(call.host.to_string());
        if self.is_unknown(call.host, &id) {
            self.note_unreviewed(call);
            self.disturbed.lock().insert(machine);
            return Ok(());
        }

        let allowance = Allowance {
            steps: self.steps(call, &id),
            arguments: arguments_digest(call.arguments, &self.key),
            is_disturbed: self.disturbed.lock().contains(&machine),
        };
        let changes = change::of_call(call, &self.key).await?;
        for change in &changes {
            let Some(reason) = allowance.objection(change) else { continue };
            if self.edits_brought_file(&machine, change, &allowance) {
                self.note_unreviewed(call);
                continue;
            }
            // A dry run foresees some failures that a real one meets only in the attempt.
            return Err(match self.step(call.host, &id).is_some_and(|step| step.fails) {
                true => Failure::new(format!(
                    "the plan has this task fail, so it was not tried: {reason}"
                )),
                false => self.stray(call.host, reason),
            });
        }
        if changes.iter().any(|change| change.kind != ChangeKind::File) {
            self.disturbed.lock().insert(machine);
        }
        Ok(())
    }

    fn note_unreviewed(&self, call: &PlannedCall<'_>) {
        let task = name_of(call.task).to_string();
        self.unreviewed.lock().entry(task).or_default().insert(call.host.clone());
    }

    /// The reviewed edit, in a file that came with a package or an account and so has more lines.
    fn edits_brought_file(
        &self,
        machine: &str,
        change: &Change,
        allowance: &Allowance<'_>,
    ) -> bool {
        let is_reviewed_edit = change.is_edit && allowance.has_arguments();
        if !is_reviewed_edit || !allowance.is_disturbed || change.sign != '~' {
            return false;
        }
        let (file, mut brought) = ((machine.into(), change.subject.clone()), self.brought.lock());
        let mut kin = allowance.planned().filter(|planned| planned.subject == change.subject);
        let is_brought = kin.any(|planned| planned.sign == '+' || brought.contains(&file));
        brought.extend(is_brought.then_some(file));
        is_brought
    }

    /// Only running a Python module shows what it does, so it is held to the plan afterwards.
    pub(crate) fn check_reported_change(
        &self,
        host: &HostName,
        task: &TaskInfo,
    ) -> Result<(), Failure> {
        let id = task_id(task, &self.key);
        if self.is_unknown(host, &id) || self.step(host, &id).is_some_and(|step| step.is_change) {
            return Ok(());
        }
        Err(self.stray(host, "it has changed something, and the plan has it change nothing".into()))
    }

    fn step(&self, host: &str, id: &str) -> Option<&Step> {
        self.plan.hosts.get(host)?.steps.get(id)
    }

    /// On a machine that hosts share, any of them may be the one to do the work.
    fn steps(&self, call: &PlannedCall<'_>, id: &str) -> Vec<&Step> {
        let Some(shared) = call.shared_machine() else {
            return Vec::from_iter(self.step(call.host, id));
        };
        let all = self.plan.hosts.values().filter_map(|host| host.steps.get(id));
        all.filter(|step| step.changes.iter().any(|change| change.on.as_ref() == Some(&shared)))
            .collect()
    }

    fn is_unknown(&self, host: &str, id: &str) -> bool {
        let Some(host) = self.plan.hosts.get(host) else {
            return self
                .plan
                .hosts
                .values()
                .flat_map(|host| host.steps.values())
                .any(|step| step.adds_hosts);
        };
        let is_behind_unknown = || !host.reached.is_empty() && !host.reached.contains(id);
        host.steps.get(id).map_or_else(is_behind_unknown, |step| step.is_unknown)
    }

    /// Of a kind that neither `ignore_errors` nor `rescue` excuses.
    fn stray(&self, host: &HostName, reason: String) -> Failure {
        self.strayed.lock().insert(host.clone());
        let error = Diagnostic::new(
            Kind::Unsupported,
            format!("the task is not as it was reviewed: {reason}"),
        );
        Failure::from(error.hint("make a new plan, which starts from what has been done so far"))
            .aborted()
    }
}

/// What the plan lets one call do.
struct Allowance<'a> {
    steps: Vec<&'a Step>,
    arguments: String,
    is_disturbed: bool,
}

impl Allowance<'_> {
    fn planned(&self) -> impl Iterator<Item = &Change> {
        self.steps.iter().flat_map(|step| &step.changes)
    }

    fn has_arguments(&self) -> bool {
        self.steps.iter().any(|step| step.arguments.contains(&self.arguments))
    }

    fn objection(&self, change: &Change) -> Option<String> {
        let kin: Vec<_> =
            self.planned().filter(|planned| planned.subject == change.subject).collect();
        let has_arguments = self.has_arguments();
        let is_exact = kin
            .iter()
            .any(|planned| (&planned.before, &planned.action) == (&change.before, &change.action));
        let has_outcome = kin
            .iter()
            .any(|planned| planned.outcome.is_none() || planned.outcome == change.outcome);
        let is_allowed = match change.kind {
            // After a package or a command the file may be there already, or be another.
            ChangeKind::File => is_exact || (self.is_disturbed && has_arguments && has_outcome),
            ChangeKind::Package if kin.is_empty() => has_arguments && !self.knows_packages(),
            ChangeKind::Package => has_outcome,
            // A unit that a package brings may have started itself, and so need other work.
            ChangeKind::State => is_exact || has_arguments,
            ChangeKind::Opaque => has_arguments,
        };
        (!is_allowed).then(|| match () {
            () if kin.is_empty() => format!("the plan does not have `{change}`"),
            () if has_outcome && has_arguments => {
                format!("{} has changed on the host", change.what)
            }
            () => format!("`{change}` would be done in another way"),
        })
    }

    /// Without package lists a dry run cannot tell what else an installation brings.
    fn knows_packages(&self) -> bool {
        let mut packages =
            self.planned().filter(|planned| planned.kind == ChangeKind::Package).peekable();
        packages.peek().is_some() && packages.all(|planned| planned.outcome.is_some())
    }
}
