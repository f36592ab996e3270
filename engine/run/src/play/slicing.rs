//! What a play cannot do when its hosts are spread over several controllers.

use std::sync::Arc;

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Value};
use converge_project::playbook::{Keyword, Play, Step, Task};

use super::Preview;
use crate::Slice;
use crate::task::Keywords;

impl Preview {
    /// What `--slice` would break, as far as it is known before the run. Every slice finds the same.
    pub fn broken_by_slices(&self, play: &Play) -> Vec<Diagnostic> {
        if !self.is_sliced {
            return Vec::new();
        }
        let serial = Keywords::new(&play.frame, &self.templar).value(Keyword::Serial);
        let is_all = |size: &Value| ["0", "100%"].contains(&&*size.to_string());
        let has_batches = serial.map_or(true, |sizes| {
            sizes.is_some_and(|sizes| !sizes.one_or_many().iter().all(is_all))
        });
        let serial = play.frame.own(Keyword::Serial).filter(|_| has_batches);
        let mut broken = Vec::from_iter(serial.map(|node| Slice::refusal("`serial`", &node.span)));
        let mut visit = |task: &Arc<Task>| broken.extend(task_refusal(task, &self.templar));
        play.sections.iter().for_each(|section| Step::for_each_task(section, &mut visit));
        play.handlers.iter().for_each(visit);
        broken
    }
}

pub(super) fn task_refusal(task: &Task, templar: &Templar) -> Option<Diagnostic> {
    if task.action.runs_once() {
        return Some(Slice::refusal(
            &format!("`{}`, which runs once for all hosts", task.action.name()),
            &task.span,
        ));
    }
    let keywords = Keywords::new(&task.frame, templar);
    if keywords.number(Keyword::Throttle).is_ok_and(|limit| limit.is_some_and(|limit| limit > 0)) {
        return Some(Slice::refusal("`throttle`", &task.span));
    }
    let once = keywords.flag(Keyword::RunOnce);
    (once.ok()? == Some(true)).then(|| Slice::refusal("`run_once`", &task.span))
}
