//! Judges a dry run's result by what earlier tasks have left unknown.
//!
//! What depends on them must show neither as fine nor as a failure.

mod causes;
mod looks;
mod nature;
mod pretence;

use std::sync::Arc;

use converge_contract::Effect;
use converge_contract::{StateChange, Subject};
use converge_host::write::FileAction;
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Node, NodeKind, Value};
use converge_project::inventory::LOCALHOST;
use converge_project::playbook::{Action, Keyword};

use super::{Finished, Site, TaskContext};
use crate::TaskResult;
use crate::unknowns::{HostUnknowns, Trace, Words};

/// How a module came to its result.
#[derive(Default)]
pub(crate) struct Grounds {
    pub arguments: Words,
    /// The paths and names that it looked for and did not find.
    pub missed: Vec<String>,
    pub has_probed: bool,
    /// The earlier task that must bring what the plan lacks.
    pub assumes: Option<Diagnostic>,
    /// Why the values of the result cannot be trusted.
    pub taint: Option<Diagnostic>,
}

impl Site {
    /// This task, as what a later one depends on.
    pub fn cause(&self) -> Diagnostic {
        Diagnostic::new(Kind::Unknown, &self.info.name).at(&self.task.span)
    }

    /// Whether a real run would get past the task's `when`, or might.
    pub fn would_run(&self, templar: &Templar) -> bool {
        !matches!(self.skip_reason(&self.variables.for_real(templar)), Ok(Some(_)))
    }

    fn surely_runs(&self, templar: &Templar) -> bool {
        matches!(self.skip_reason(&self.variables.for_real(templar)), Ok(None))
    }
}

impl TaskContext<'_> {
    pub(super) fn verifies(&self) -> bool {
        self.site.runner.options.verifies
    }

    /// The unknowns about the host that the task acts on, with those about its own way and variables.
    pub(super) fn unknowns(&self) -> HostUnknowns {
        let unknowns = &self.site.runner.unknowns;
        let own = unknowns.of(self.host).clone();
        let Ok(Some(delegate)) = self.delegate() else { return own };
        let other = unknowns.of(&delegate).clone();
        HostUnknowns { defines: own.defines, predicted: own.predicted, exits: own.exits, ..other }
    }

    /// A task that only check mode holds back would run.
    pub(super) fn weigh_skip(&self, finished: &mut Finished) {
        if self.verifies() && self.site.would_run(&self.templar) {
            self.give_up(finished, None, None);
        }
    }

    /// For an `until` that does not hold: waiting cannot bring about what was only planned.
    pub(super) fn weigh_wait(&self, finished: &mut Finished) -> bool {
        let cause = self.verifies().then(|| self.unknowns()).and_then(HostUnknowns::into_any);
        cause.map(|cause| self.give_up(finished, Some(cause), None)).is_some()
    }

    pub(super) fn weigh(&self, finished: &mut Finished) {
        if !self.verifies() || finished.result.unreachable {
            return;
        }
        let (unknowns, result) = (self.unknowns(), &mut finished.result);
        if result.failed {
            let Some(cause) = self.failure_cause(&unknowns, finished).or(unknowns.exit()) else {
                return;
            };
            let result = &finished.result;
            let is_own = result.is_excusable() && !is_unknown(result);
            let message = result.values.get("msg").filter(|_| is_own).cloned();
            return self.give_up(finished, Some(cause), message);
        }
        let is_upkeep = !result.was_applied && is_only_upkeep(result);
        if is_upkeep {
            result.changed = false;
        }
        if let Some(exit) = unknowns.exit().filter(|_| result.changed) {
            return self.give_up(finished, Some(exit), None);
        }
        if finished.grounds.assumes.is_some() {
            finished.result.depends_on = finished.grounds.assumes.take();
        } else if let Some(cause) = self.success_cause(&unknowns, finished) {
            if !finished.result.changed || finished.result.was_applied {
                return self.give_up(finished, Some(cause), None);
            }
            finished.result.depends_on = Some(cause);
        }
        if finished.result.was_applied {
            return;
        }
        self.note_plan(finished);
        let result = &mut finished.result;
        if result.is_unknown {
            result.may_change = self.counts_when_unknown(result.effects.is_empty());
        }
        if is_upkeep || result.is_unknown || result.has_unknown_effect() {
            self.distrust(finished, self.site.cause());
        }
        if self.hides_change(&finished.result) {
            (finished.result.is_unknown, finished.result.may_change) = (true, true);
        }
    }

    /// Whether the plan is sure to change the host, while `changed_when` or a plugin says that it would not.
    fn hides_change(&self, result: &TaskResult) -> bool {
        let alters = |effect: &Effect| match effect {
            Effect::File(change) => !matches!(change.action, FileAction::SetTimes { .. }),
            Effect::State(_) | Effect::Reported(_) => true,
            Effect::Unknown(_) | Effect::Refresh => false,
        };
        !result.changed
            && (result.values.contains_key("changed_when_result") || !result.python.is_empty())
            && result.effects.iter().any(alters)
            && !self.is_always(Keyword::CheckMode, true)
            && !result.delegate.as_deref().is_some_and(|name| LOCALHOST.contains(&name))
    }

    /// Makes the result unknown. Without a `cause` the task itself is what cannot be foreseen.
    pub(super) fn give_up(
        &self,
        finished: &mut Finished,
        cause: Option<Diagnostic>,
        failure: Option<Value>,
    ) {
        let (was_applied, python) =
            (finished.result.was_applied, std::mem::take(&mut finished.result.python));
        let values = failure
            .map(|message| ("msg", format!("as the host is now: {message}")))
            .into_iter()
            .collect();
        *finished = Finished::default();
        self.distrust(finished, cause.clone().unwrap_or_else(|| self.site.cause()));
        finished.result = TaskResult {
            skipped: true,
            is_unknown: true,
            may_change: self.counts_when_unknown(false),
            depends_on: cause,
            was_applied,
            python,
            values,
            ..TaskResult::default()
        };
        if self.may_define_variables() {
            self.site.runner.unknowns.of(self.host).defines = Some(self.site.cause());
        }
        self.note_omission();
        if !self.leaves_nothing() {
            self.note(|unknowns, cause| unknowns.opaque = Some(cause));
        }
    }

    /// What reads the result or waits for its notification is unknown in turn.
    fn distrust(&self, finished: &mut Finished, cause: Diagnostic) {
        finished.grounds.taint = Some(cause);
        if self.may_report_change(false) {
            finished.notifications = self.notifications().unwrap_or_default();
        }
    }

    fn note(&self, note: impl FnOnce(&mut HostUnknowns, Diagnostic)) {
        let host = self.delegate().ok().flatten().unwrap_or(self.host.clone());
        note(&mut self.site.runner.unknowns.of(&host), self.site.cause());
    }

    /// What later tasks must know of a plan that was not applied.
    fn note_plan(&self, Finished { result, grounds, .. }: &Finished) {
        // Removing a package brings nothing that a later task could be looking for.
        let installs = result.effects.iter().any(|effect| {
            matches!(
                effect,
                Effect::State(StateChange { subject: Subject::Package, after: Some(_), .. })
            )
        });
        let is_reported = result.effects.iter().any(|effect| matches!(effect, Effect::Reported(_)));
        let is_boundless = self.is_boundless() && (is_reported || result.has_unknown_effect());
        self.note(|unknowns, cause| {
            if result.changed {
                unknowns.drift = Some(cause.clone());
            }
            if installs {
                unknowns.installs = Some(cause.clone());
            }
            if installs || is_boundless && !self.leaves_nothing() {
                unknowns.opaque = Some(cause);
            } else if !is_boundless && !result.effects.is_empty() {
                let trace = Trace::new(cause, self.domain(), &result.effects, &grounds.arguments);
                unknowns.traces.push(Arc::new(trace));
            }
        });
        if result.effects.iter().any(|effect| !matches!(effect, Effect::Refresh)) {
            self.note_omission();
        }
        let register = self.site.task.frame.own(Keyword::Register).and_then(Node::as_str);
        if let Some(name) = register.filter(|_| result.changed) {
            let mut unknowns = self.site.runner.unknowns.of(self.host);
            unknowns.predicted.push((name.to_owned(), self.site.cause()));
        }
    }

    /// Makes the variables that a doubtful task sets unreadable.
    pub(super) fn taint(&self, finished: &mut Finished) {
        let Some(cause) = &finished.grounds.taint else { return };
        let mut names: Vec<_> = finished.registered.keys().cloned().collect();
        let projected = self.site.task.frame.own(Keyword::Register).and_then(Node::as_map);
        names.extend(projected.iter().flat_map(|names| names.keys().cloned()));
        if let Action::Module(call) = &self.site.task.action
            && self.is_set_fact()
        {
            names.extend(call.args.keys().cloned());
        }
        let unknown =
            Node { kind: NodeKind::Unknown(cause.clone()), span: self.site.task.span.clone() };
        finished.registered =
            names.into_iter().map(|name| (Node::data(name), unknown.clone())).collect();
    }
}

fn is_unknown(result: &TaskResult) -> bool {
    result.diagnostic.as_ref().is_some_and(|error| error.kind == Kind::Unknown)
}

/// Whether all of its change is to refresh a cache, which is no drift.
fn is_only_upkeep(result: &TaskResult) -> bool {
    let is_refresh = |effect: &Effect| matches!(effect, Effect::Refresh);
    result.changed && !result.effects.is_empty() && result.effects.iter().all(is_refresh)
}
