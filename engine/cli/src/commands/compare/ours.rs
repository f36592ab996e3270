//! converge's side: a run's events as results.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use converge_contract::{Diff, Effect, Prompt};
use converge_lang::Value;
use converge_project::HostName;
use converge_project::playbook::Keyword;
use converge_report::Console;
use converge_run::{Event, Observer, Status, TaskInfo, TaskResult};
use parking_lot::Mutex;

use super::results::{Outcome, Results};

pub(super) struct Collector {
    console: Arc<Console>,
    found: Mutex<Found>,
}

#[derive(Default)]
pub(super) struct Found {
    pub results: Results,
    /// The tasks that run for real in a dry run, by name and place.
    pub unchecked: BTreeSet<String>,
    /// What a loop's items have shown so far, by host and task.
    loops: HashMap<(HostName, usize), Outcome>,
}

impl Collector {
    pub fn new(console: Arc<Console>) -> Arc<Self> {
        Arc::new(Self { console, found: Mutex::default() })
    }

    pub fn take(&self) -> Found {
        std::mem::take(&mut self.found.lock())
    }
}

impl Observer for Collector {
    fn notify(&self, event: Event<'_>) {
        let mut found = self.found.lock();
        let blank = || Outcome { is_public: true, ..Outcome::default() };
        match event {
            Event::ItemFinished { task, host, result } => {
                let outcome = found
                    .loops
                    .entry((host.clone(), Arc::as_ptr(task).addr()))
                    .or_insert_with(blank);
                outcome.items.push(status(result).into());
                add_diffs(outcome, result);
            }
            Event::HostFinished { task, host, result } => {
                let mut outcome = found
                    .loops
                    .remove(&(host.clone(), Arc::as_ptr(task).addr()))
                    .unwrap_or_else(blank);
                if !result.is_summary {
                    add_diffs(&mut outcome, result);
                }
                found.results.add(host, &place(task), described(outcome, task, result));
                found
                    .unchecked
                    .extend(is_unchecked(task).then(|| {
                        format!("{} ({})", task.name, converge_report::place(&task.span))
                    }));
            }
            _ => {}
        }
    }

    fn is_attended(&self) -> bool {
        self.console.is_attended()
    }

    fn ask(&self, prompt: &Prompt) -> Option<String> {
        self.console.is_attended().then(|| self.console.ask(prompt))?
    }
}

fn place(task: &TaskInfo) -> String {
    let place = task.span.file().zip(task.span.line_and_column());
    place.map(|(file, (line, _))| format!("{}:{line}", file.path().display())).unwrap_or_default()
}

/// A templated value counts too.
fn is_unchecked(task: &TaskInfo) -> bool {
    let written =
        task.written.as_ref().and_then(|task| task.frame.nearest_first(Keyword::CheckMode).next());
    written.is_some_and(|value| value.unrendered().to_flag() != Some(true))
}

fn status(result: &TaskResult) -> &'static str {
    match result.status() {
        Status::Ok => "ok",
        Status::Changed => "changed",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
        Status::Unreachable => "unreachable",
    }
}

fn described(outcome: Outcome, task: &TaskInfo, result: &TaskResult) -> Outcome {
    let status = status(result);
    let has_message = (result.failed || result.unreachable) && !result.hidden;
    let message = result.values.get("msg").filter(|_| has_message).map(Value::to_string);
    Outcome {
        name: task.name.clone(),
        action: task.action.clone(),
        status: status.into(),
        message,
        ..outcome
    }
}

fn add_diffs(outcome: &mut Outcome, result: &TaskResult) {
    if !result.changed || result.hidden {
        return;
    }
    for effect in &result.effects {
        let path = match effect {
            Effect::File(change) => Some(&change.path),
            Effect::Reported(_) => None,
            _ => continue,
        };
        for diff in effect.diffs() {
            let Diff::Text { subject, before, after } = diff else { continue };
            if path.is_none_or(|path| *path == subject) {
                outcome.add_content(&before, &after);
                outcome.paths.extend(path.cloned());
                outcome.is_public &= path.is_some_and(|path| result.public_files.contains(path));
                continue;
            }
            for (name, new) in after.lines().filter_map(|line| line.split_once(": ")) {
                if let Some(old) =
                    before.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
                {
                    outcome.add_attribute(name, old, new);
                }
            }
        }
    }
}
