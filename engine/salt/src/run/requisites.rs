//! Whether a step runs, given how its requisites ended, and whether it then reacts.

use converge_contract::Result;

use super::{Run, attempt};
use crate::states::{Verdict, Work};
use crate::tree::Requisite::{self, *};
use crate::tree::Step;

impl Run<'_> {
    /// The targets that have run, with how they ended.
    fn ended(&self, step: &Step, kinds: &[Requisite]) -> Vec<(&Step, &Verdict)> {
        let links = step.links.iter().filter(|link| kinds.contains(&link.kind));
        links
            .filter_map(|link| Some((&self.steps[link.target], self.verdicts.get(link.target)?)))
            .collect()
    }

    pub(super) fn has_change(&self, step: &Step, kinds: &[Requisite]) -> bool {
        self.ended(step, kinds).iter().any(|(_, verdict)| verdict.has_changed())
    }

    /// Notes the changes that the step now reacts to, so that `undo` can repeat it.
    fn answer(&self, work: &Work, kinds: &[Requisite]) {
        let changed =
            self.ended(work.step, kinds).into_iter().filter(|(_, verdict)| verdict.has_changed());
        work.answer(changed.map(|(step, _)| step.label()));
    }

    pub(super) fn decide(&self, work: &Work) -> Result<Verdict> {
        if let Some(verdict) = self.obstacle(work.step) {
            return Ok(verdict);
        }
        let is_watching = self.has_change(work.step, &[Watch, WatchAny]);
        self.answer(work, &[OnChanges]);
        let verdict = attempt::guarded(work, work.step.state.run)?;
        let is_settled = verdict.has_failed() || verdict.is_skipped || verdict.covers_watch();
        match work.step.state.reaction {
            Some(reaction) if is_watching && !is_settled => {
                self.answer(work, &[Watch, WatchAny]);
                attempt::guarded(work, reaction)
            }
            _ => Ok(verdict),
        }
    }

    pub(super) fn react_to_listened(&self, work: &Work) -> Result<Verdict> {
        self.answer(work, &[Listen]);
        match (self.failed_requisites(work.step), work.step.state.reaction) {
            (None, Some(reaction)) => attempt::guarded(work, reaction),
            (failure, _) => Ok(failure.unwrap_or_default()),
        }
    }

    fn failed_requisites(&self, step: &Step) -> Option<Verdict> {
        let mut failed = self.ended(step, &[Require, Watch]);
        failed.retain(|(_, verdict)| verdict.has_failed());
        for any in [RequireAny, WatchAny].map(|kind| self.ended(step, &[kind])) {
            if any.iter().all(|(_, verdict)| verdict.has_failed()) {
                failed.extend(any);
            }
        }
        let names = indexmap::IndexSet::<_>::from_iter(
            failed.iter().map(|(step, _)| format!("{}.{}", step.sls, step.id)),
        );
        let names = Vec::from_iter(names).join(", ");
        (!failed.is_empty())
            .then(|| Verdict::failed(format!("One or more requisite failed: {names}")))
    }

    /// Why the step does not run, if it does not.
    fn obstacle(&self, step: &Step) -> Option<Verdict> {
        if let Some(failure) = self.failed_requisites(step) {
            return Some(failure);
        }
        if let Some((first, _)) =
            self.ended(step, &[Prerequired]).iter().find(|(_, verdict)| verdict.has_failed())
        {
            // Salt leaves the result open. The run has failed all the same.
            let comment =
                format!("State was not run because its prereq failed: {}.{}", first.sls, first.id);
            return Some(Verdict { result: None, ..Verdict::skipped(comment) });
        }
        let has = |kind| step.links.iter().any(|link| link.kind == kind);
        // In a dry run Salt takes what would change for a failure.
        let failures = |kind| {
            Vec::from_iter(
                self.ended(step, &[kind]).iter().map(|(_, verdict)| verdict.result != Some(true)),
            )
        };
        if (has(OnFail) && !failures(OnFail).contains(&true))
            || failures(OnFailAll).contains(&false)
        {
            return Some(Verdict::skipped("State was not run because onfail req did not change"));
        }
        if has(OnChanges) && !self.has_change(step, &[OnChanges]) {
            return Some(Verdict::skipped(
                "State was not run because none of the onchanges reqs changed",
            ));
        }
        if has(Prereq) { self.try_prereqs(step) } else { None }
    }

    /// Dry-runs each target. The step runs if one of them would change.
    fn try_prereqs(&self, step: &Step) -> Option<Verdict> {
        let mut would_change = false;
        for link in step.links.iter().filter(|link| link.kind == Prereq) {
            let target = &self.steps[link.target];
            let work = self.work(target, false).into_trial();
            let verdict = self.decide(&work).unwrap_or_else(|failure| work.verdict_of(&failure));
            if verdict.has_failed() {
                return Some(Verdict::failed(format!(
                    "One or more requisite failed: {}.{}",
                    target.sls, target.id
                )));
            }
            would_change |= verdict.result.is_none() || verdict.has_changed();
        }
        (!would_change).then(|| Verdict::skipped("No changes detected"))
    }
}
