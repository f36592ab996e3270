//! Takes one host through its steps, and reports each as a task.

mod attempt;
mod guards;
mod requisites;
pub mod slots;

use std::cell::Cell;

use std::time::Instant;

pub(crate) use attempt::call;
use converge_contract::Failure;
use converge_lang::secrets::Numbers;
use converge_lang::{Map, map};
use converge_run::{TaskResult, UpcomingReads};

use crate::minion::Minion;
use crate::states::{Verdict, Work};
use crate::tree::{Requisite, Step};

type Act = fn(&Run, &Work) -> Result<Verdict, Failure>;

struct Run<'a> {
    minion: &'a Minion,
    steps: &'a [Step],
    /// Of the steps that have run.
    verdicts: Vec<Verdict>,
    coming: UpcomingReads,
    has_fresh_lists: Cell<bool>,
    /// As Salt returns them.
    results: Map,
}

pub(crate) fn apply(minion: &Minion, steps: &[Step]) -> Map {
    let (verdicts, coming, has_fresh_lists, results) = Default::default();
    let mut run = Run { minion, steps, verdicts, coming, has_fresh_lists, results };
    run.coming.reads =
        steps.iter().map(|step| run.work(step, false).into_trial().first_reads()).collect();
    for (index, step) in steps.iter().enumerate() {
        let calm = steps[index + 1..].iter().take_while(|later| !runs_command(later)).count();
        run.coming.next = index + 1..index + 1 + calm;
        let nearest = steps[index..].iter().take(1 + calm.min(1));
        run.coming.for_changes = nearest.flat_map(crate::states::reads_for_change).collect();
        let verdict = run.perform(step, false, |run, work| run.decide(work));
        let is_fatal =
            step.flag("failhard", minion.salt.settings.values.flag("failhard")) && !minion.is_test;
        if run.must_stop() || (is_fatal && verdict.has_failed()) {
            return run.results;
        }
        run.verdicts.push(verdict);
    }
    for step in steps {
        if !run.must_stop()
            && step.state.reaction.is_some()
            && run.has_change(step, &[Requisite::Listen])
        {
            let listener = Step { id: format!("listener_{}", step.id), ..step.clone() };
            run.perform(&listener, true, |run, work| run.react_to_listened(work));
        }
    }
    run.results
}

/// A command may change anything, so what was read before it is of no use after it.
fn runs_command(step: &Step) -> bool {
    let is_conditional = step.links.iter().any(|link| link.kind == Requisite::OnChanges)
        || step.get("creates").is_some();
    let is_command =
        ["cmd.run", "cmd.script", "module.run"].contains(&step.state.name) && !is_conditional;
    is_command || step.flag("unless", false) || step.flag("onlyif", false)
}

/// Where an earlier state would do a state's work, Salt says of both that they would change, and
/// scripts compare its dry runs with ours.
fn as_salt_foresees(verdict: Verdict) -> Verdict {
    Verdict {
        comment: format!("{}\nAn earlier state would do this already.", verdict.comment),
        ..verdict
    }
}

impl<'a> Run<'a> {
    fn must_stop(&self) -> bool {
        self.minion.is_unreachable()
            || self.minion.host.is_interrupted()
            || self.minion.host.has_strayed()
    }

    /// Whether a dry run's verdict may be wrong, or does not say all that the step will do.
    fn is_doubtful(&self, step: &Step, verdict: &Verdict, result: &TaskResult) -> bool {
        use Requisite::{OnFail, OnFailAll, Require, RequireAny, Use};
        let follows_change = self.verdicts.iter().any(|earlier| earlier.result.is_none());
        let is_guarded =
            ["unless", "onlyif", "creates"].iter().any(|guard| step.flag(guard, false));
        let is_unplanned =
            verdict.result.is_none() && (result.effects.is_empty() || result.has_unknown_effect());
        let has_doubtful_cause = step.links.iter().any(|link| match link.kind {
            OnFail | OnFailAll => follows_change,
            Require | RequireAny | Use => false,
            // Of some changes Salt's dry run lists nothing, and so sets off nothing.
            _ => self
                .verdicts
                .get(link.target)
                .is_some_and(|cause| cause.result.is_none() && !cause.has_changed()),
        });
        is_unplanned || has_doubtful_cause || (is_guarded && verdict.is_skipped && follows_change)
    }

    fn work<'b>(&'b self, step: &'b Step, is_listener: bool) -> Work<'b> {
        Work::new(
            self.minion,
            self.steps,
            step,
            is_listener,
            self.coming.clone(),
            &self.has_fresh_lists,
        )
    }

    /// In a dry run the step sees what earlier ones would have done.
    fn judge<'b>(&'b self, step: &'b Step, is_listener: bool, act: Act) -> (Work<'b>, Verdict) {
        let attempt = || {
            let work = self.work(step, is_listener);
            let verdict = act(self, &work).unwrap_or_else(|failure| work.verdict_of(&failure));
            (work, verdict)
        };
        let ((work, verdict), is_forecast) = self.minion.host.noting_forecast(attempt);
        if !is_forecast || verdict.result != Some(true) || verdict.has_changed() {
            return (work, verdict);
        }
        match self.minion.host.without_forecast(attempt) {
            (work, today) if today.result.is_none() => (work, as_salt_foresees(today)),
            _ => (work, verdict),
        }
    }

    fn perform(&mut self, step: &Step, is_listener: bool, act: Act) -> Verdict {
        let (task, host) = (step.task(is_listener), &self.minion.host);
        let (time, started, round_trips) =
            (chrono::Local::now(), Instant::now(), host.round_trips());
        host.start(&task);
        let (work, verdict) = self.judge(step, is_listener, act);
        let name = work.name();
        let unreachable = self.minion.is_unreachable();
        let result = TaskResult {
            changed: verdict.result.is_none() || !verdict.changes.is_empty(),
            failed: verdict.has_failed() && !unreachable,
            unreachable,
            skipped: verdict.is_skipped && !verdict.has_failed(),
            values: map! { "msg" => &verdict.comment, "changes" => verdict.changes.clone() },
            numbers: Numbers::Kept,
            elapsed: started.elapsed(),
            round_trips: host.round_trips() - round_trips,
            ..work.into_record()
        };
        if self.minion.is_test && self.is_doubtful(step, &verdict, &result) {
            host.note_unknown(&task);
        }
        host.finish(&task, &result);
        let function = if is_listener {
            "mod_watch"
        } else {
            step.state.name.rsplit('.').next().unwrap_or_default()
        };
        let entry = map! {
            "name" => name, "changes" => verdict.changes.clone(), "result" => verdict.result,
            "comment" => &verdict.comment, "__sls__" => &step.sls, "__run_num__" => self.results.len(),
            "start_time" => time.format("%H:%M:%S%.6f").to_string(),
            "duration" => result.elapsed.as_micros() as f64 / 1000.0, "__id__" => &step.id,
        };
        self.results.set([step.module(), &step.id, &step.name, function].join("_|-"), entry);
        verdict
    }
}
