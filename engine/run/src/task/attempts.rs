//! Judging a result with `changed_when` and `failed_when`, and trying again with `until`.

use converge_lang::template::Templar;
use converge_lang::{Node, Result, Span, Value};
use converge_project::playbook::{Action, Keyword};

use super::keywords::seconds;
use super::{Finished, IncludeTarget, Inclusion, TaskContext};
use crate::Event;

const DEFAULT_RETRIES: i64 = 3;
const DEFAULT_DELAY: f64 = 5.0;

impl TaskContext<'_> {
    /// `was_begun` says that the run which this one continues had begun to make the change.
    pub(super) async fn attempt_until_done(&self, was_begun: bool) -> Result<Finished> {
        let keywords = self.keywords();
        let has_until = !self.site.task.frame.accumulated(Keyword::Until).is_empty();
        let retries = keywords.number(Keyword::Retries)?.unwrap_or(if has_until {
            DEFAULT_RETRIES
        } else {
            0
        });
        let retries = if self.site.is_unseen { 0 } else { retries };
        let mut attempt = 1;
        let mut finished = loop {
            let mut finished = self.attempt((retries > 0).then_some(attempt), was_begun).await?;
            let is_final = finished.result.unreachable || finished.is_aborted;
            if retries <= 0 || is_final || finished.grounds.taint.is_some() {
                break finished;
            }
            if self.holds(Keyword::Until, &finished)?.unwrap_or(!finished.result.failed) {
                break finished;
            }
            if self.weigh_wait(&mut finished) {
                break finished;
            }
            if attempt > retries || !self.await_retry(retries - attempt + 1).await? {
                finished.result.values.set("attempts", attempt.min(retries));
                // `failed_when` has the last word, unless the retries were cut short.
                let is_judged = finished.result.values.contains_key("failed_when_result");
                finished.result.failed |= !is_judged || attempt <= retries;
                break finished;
            }
            attempt += 1;
        };
        // An item that changed nothing notifies too, if another item of its loop changed.
        if !finished.result.skipped && (finished.result.changed || !self.item.is_empty()) {
            finished.notifications = self.notifications()?;
        }
        Ok(finished)
    }

    /// False if the run is interrupted.
    async fn await_retry(&self, retries_left: i64) -> Result<bool> {
        let runner = &self.site.runner;
        runner.notify(Event::Retrying { task: &self.site.info, host: self.host, retries_left });
        Ok(runner
            .sleep(seconds(self.keywords().real(Keyword::Delay)?.unwrap_or(DEFAULT_DELAY)))
            .await)
    }

    async fn attempt(&self, number: Option<i64>, was_begun: bool) -> Result<Finished> {
        let mut finished = match &self.site.task.action {
            Action::Module(call) => self.invoke_foretelling(call).await?,
            Action::Templated(written) => {
                let name = self.templar.render(&written.name)?.to_string();
                self.invoke_foretelling(&self.site.runner.project.module_call(
                    &name,
                    written,
                    &self.site.task.frame,
                )?)
                .await?
            }
            Action::IncludeTasks(request) => self
                .inclusion(IncludeTarget::File(self.render_included(&request.file)?.to_string())),
            Action::IncludeRole(request) => {
                let options = self.render_included(&request.options)?;
                self.inclusion(IncludeTarget::Role(options.as_map().cloned().unwrap_or_default()))
            }
            Action::Meta(_) => Finished::default(),
        };
        if let Some(number) = number.filter(|_| !finished.is_aborted) {
            finished.result.values.set("attempts", number);
        }
        finished.result.changed |= was_begun && finished.result.was_applied;
        let has_result =
            !finished.result.skipped && !finished.result.unreachable && !finished.is_aborted;
        if has_result && !self.is_blank(&finished) {
            self.judge(&mut finished);
        }
        if let Some(rest) = finished.unjournaled.take() {
            self.finish_journal(rest, &finished.result).await;
        }
        self.note_judged(&finished);
        self.weigh(&mut finished);
        Ok(finished)
    }

    /// Whether `verify` lacks the output that the task's conditions would judge it by.
    fn is_blank(&self, Finished { result, .. }: &Finished) -> bool {
        let would_run = result.changed && result.has_unknown_effect();
        self.verifies()
            && !result.was_applied
            && !result.failed
            && (result.is_unknown || would_run && !self.leaves_nothing())
    }

    fn render_included(&self, written: &Node) -> Result<Value> {
        self.render_steering(&self.templar, |templar| templar.render(written), Value::clone)
    }

    fn inclusion(&self, target: IncludeTarget) -> Finished {
        let inclusion = Inclusion { target, item: self.item.clone(), label: None };
        Finished { inclusions: vec![inclusion], ..Finished::default() }
    }

    fn judge(&self, finished: &mut Finished) {
        for keyword in [Keyword::ChangedWhen, Keyword::FailedWhen] {
            let verdict = self.holds(keyword, finished);
            let result = &mut finished.result;
            match verdict {
                Ok(None) => {}
                Ok(Some(failed)) if keyword == Keyword::FailedWhen => {
                    result.judge(failed || finished.is_overdue)
                }
                Ok(Some(changed)) => {
                    result.changed = changed;
                    result.values.set("changed_when_result", changed);
                }
                Err(error) => return result.fail_in(keyword.name(), error),
            }
        }
    }

    /// Whether all of a keyword's conditions hold; `None` if it has none.
    fn holds(&self, keyword: Keyword, finished: &Finished) -> Result<Option<bool>> {
        let conditions = self.site.task.frame.accumulated(keyword);
        if conditions.is_empty() {
            return Ok(None);
        }
        let all_hold = |templar: &Templar| {
            for condition in &conditions {
                if !templar.condition(condition)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        self.render_steering(&self.seeing(finished)?, all_hold, |holds| (*holds).into()).map(Some)
    }

    pub(super) fn notifications(&self) -> Result<Vec<(String, Span)>> {
        let mut notifications = Vec::new();
        let written = self.site.task.frame.nearest_first(Keyword::Notify).next();
        for node in written.map(Node::one_or_many).unwrap_or_default().iter() {
            let value = self.templar.render_or_omit(node)?.unwrap_or_default();
            let names = value.one_or_many().iter().filter(|n| n.is_truthy());
            notifications.extend(names.map(Value::to_string).map(|name| (name, node.span.clone())));
        }
        Ok(notifications)
    }
}
