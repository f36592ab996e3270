//! What follows the recap, where it is seen without scrolling: the failures and the time.

use std::time::Instant;

use converge_lang::Value;
use converge_run::{TaskInfo, TaskResult};
use indexmap::{IndexMap, IndexSet};

use crate::result::visible;
use crate::views::{label, some_of};
use crate::{Console, Tone};

const MOST_LINES: usize = 50;

/// The hosts of each task, and of its message if it failed.
type Hosts = IndexMap<(String, String), IndexSet<String>>;

pub(super) struct Ending {
    started: Instant,
    failures: Hosts,
    changes: Hosts,
}

impl Ending {
    pub fn new() -> Self {
        Self { started: Instant::now(), failures: Hosts::new(), changes: Hosts::new() }
    }

    pub fn note(&mut self, task: &TaskInfo, host: &str, result: &TaskResult) {
        if (result.failed || result.unreachable) && !result.ignored && !result.rescued {
            let message =
                visible(result, &task.action).get("msg").map(Value::to_string).unwrap_or_default();
            let message = message.lines().next().unwrap_or_default().to_owned();
            self.failures.entry((label(task), message)).or_default().insert(host.into());
        } else if result.changed {
            self.changes.entry((label(task), String::new())).or_default().insert(host.into());
        }
    }

    /// `verify` lists them better itself.
    pub fn forget_changes(&mut self) {
        self.changes.clear();
    }

    pub fn print(&mut self, lists_changes: bool, tasks: usize, console: &Console) {
        let (changes, failures) =
            (std::mem::take(&mut self.changes), std::mem::take(&mut self.failures));
        if lists_changes {
            list("Changed:", Tone::Changed, &changes, console);
        }
        list("Failed:", Tone::Bad, &failures, console);
        let (noun, seconds) =
            (if tasks == 1 { "task" } else { "tasks" }, self.started.elapsed().as_secs_f64());
        console.say(Tone::Faint, &format!("{tasks} {noun} in {seconds:.1} s"));
    }
}

fn list(heading: &str, tone: Tone, all: &Hosts, console: &Console) {
    if all.is_empty() {
        return;
    }
    console.say(tone, heading);
    for ((task, message), hosts) in all.iter().take(MOST_LINES) {
        console.say(Tone::Plain, &format!("  {}: {task}", some_of(hosts)));
        if !message.is_empty() {
            console.say(Tone::Faint, &format!("    {message}"));
        }
    }
    if all.len() > MOST_LINES {
        console.say(Tone::Plain, &format!("  and {} more", all.len() - MOST_LINES));
    }
}
