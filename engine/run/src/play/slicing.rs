//! What a play cannot do when its hosts are spread over several controllers.

use std::sync::Arc;

use converge_contract::Sets;
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Node, Value};
use converge_project::HostName;
use converge_project::inventory::LOCALHOST;
use converge_project::playbook::{Action, Keyword, ModuleCall, Play, Step, Task};

use super::Preview;
use crate::task::Keywords;
use crate::{Runner, Slice};

/// How a play's hosts are shared out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    /// It is for localhost and changes nothing. It may guard later plays, so every slice runs it.
    Guard,
    /// It is for localhost and may change something, so only one slice runs it.
    Controller,
    /// All its hosts, if it has any, are in that same slice.
    BesideController,
    Elsewhere,
}

impl Share {
    pub fn of(play: &Play, hosts: &[HostName], slice: Slice, runner: &Runner) -> Self {
        if hosts.is_empty() || !hosts.iter().all(|host| LOCALHOST.contains(&&**host)) {
            let controller = runner.inventory.read().resolve("localhost");
            let all: Vec<_> = hosts.iter().cloned().chain(controller).collect();
            let is_apart = slice.divides(&all, &runner.elsewhere);
            return if is_apart { Self::Elsewhere } else { Self::BesideController };
        }
        let mut is_harmless = true;
        for section in &play.sections {
            Step::for_each_task(section, &mut |task| is_harmless &= changes_nothing(task));
        }
        if is_harmless { Self::Guard } else { Self::Controller }
    }
}

fn changes_nothing(task: &Task) -> bool {
    let is_false = |node: &Node| node.is_literal() && node.unrendered().to_flag() == Some(false);
    match &task.action {
        // Each slice would work on the hosts that it adds.
        Action::Module(ModuleCall { module: Some(module), .. })
            if module.about.sets == Some(Sets::Hosts) =>
        {
            false
        }
        Action::Module(ModuleCall { module: Some(module), .. })
            if module.about.on_controller
                || module.about.only_reads
                || module.about.starts_plays =>
        {
            true
        }
        Action::Meta(_) => true,
        Action::IncludeTasks(_) | Action::IncludeRole(_) => false,
        _ => task.frame.accumulated(Keyword::ChangedWhen).iter().any(is_false),
    }
}

impl Preview {
    /// Refuses a play that only one slice runs, if others would go on to this later one without
    /// waiting for it, and although it may fail.
    pub fn outrun_by(&self, later: &Self, play: &Play) -> Option<Diagnostic> {
        let is_outrun =
            self.share == Some(Share::Controller) && later.share == Some(Share::Elsewhere);
        is_outrun.then(|| {
            Slice::refusal("the order of this play for localhost and the later ones", &play.span).hint(
                "run it in a job of its own before the slices. If it only checks something, import \
                 its tasks and give its commands `changed_when: false`: every slice then runs it",
            )
        })
    }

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
        for section in &play.sections {
            Step::for_each_task(section, &mut visit);
        }
        for handler in &play.handlers {
            visit(handler);
        }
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
