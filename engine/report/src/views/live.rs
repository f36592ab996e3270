//! For a terminal: a progress line, with changes, diffs, messages and failures above it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use converge_contract::registry;
use converge_lang::Value;
use converge_project::HostName;
use converge_run::{Event, Status, TaskInfo, TaskResult};
use indexmap::IndexSet;
use indicatif::{ProgressBar, ProgressStyle};

use super::{View, printed, some_of};
use crate::console::harmless;
use crate::result::{dependence, host_label, tone, visible};
use crate::{Console, Display, Tone, recap};

const INDENT: &str = "      ";
/// A command that ends sooner keeps its output to itself, as in Ansible.
const SLOW: Duration = Duration::from_secs(2);
const MOST_HELD_BACK: usize = 10;

pub(crate) struct Live {
    display: Display,
    progress: Option<ProgressBar>,
    waiting_for: IndexSet<HostName>,
    /// The task whose name was printed last.
    announced: Option<Arc<TaskInfo>>,
    /// Tasks that ended since then with nothing to show.
    folded: usize,
    /// When the task began, and what its commands have printed that is not shown yet.
    output: (Instant, Vec<String>),
}

impl View for Live {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::PlayStarted { name, hosts, .. } => {
                self.unfold(console);
                let hosts =
                    if hosts.is_empty() { "no hosts matched".into() } else { some_of(hosts) };
                console.line(&format!(
                    "\n{}  {}",
                    console.paint(Tone::Strong, name),
                    console.paint(Tone::Faint, &hosts)
                ));
            }
            Event::TaskStarted { task, hosts } => {
                self.waiting_for.extend(hosts.iter().cloned());
                self.output = (Instant::now(), Vec::new());
                self.redraw(task, "", console);
            }
            Event::Retrying { task, host, retries_left } => {
                self.redraw(task, &format!("{host} has {retries_left} tries left; "), console);
            }
            Event::Printed { task, host, line } => {
                self.printed(task, &printed(host, line), console)
            }
            Event::ItemFinished { task, host, result } => self.result(task, host, result, console),
            Event::HostFinished { task, host, result } => {
                if !result.is_summary {
                    self.result(task, host, result, console);
                }
                self.waiting_for.shift_remove(host);
                self.redraw(task, "", console);
            }
            Event::TaskFinished { task } => {
                self.waiting_for.clear();
                self.folded += usize::from(!self.is_announced(task));
            }
            Event::Halted { reason, .. } => {
                console.say(Tone::Bad, &format!("  Stopping: {reason}."))
            }
            Event::PlaybookFinished { recap } => recap::print(console, recap, self.display),
            Event::PlaybookStarted { .. }
            | Event::Prompting { .. }
            | Event::JobPolled { .. }
            | Event::JobEnded { .. }
            | Event::Including { .. }
            | Event::Notified { .. }
            | Event::NoHostsMatched
            | Event::Included { .. }
            | Event::Verified { .. } => {}
        }
    }

    fn settle(&mut self, console: &Console) {
        self.progress = None;
        console.end_progress();
        self.unfold(console);
    }
}

impl Live {
    pub fn new(display: Display) -> Self {
        Self {
            display,
            progress: None,
            waiting_for: IndexSet::new(),
            announced: None,
            folded: 0,
            output: (Instant::now(), Vec::new()),
        }
    }

    fn redraw(&mut self, task: &TaskInfo, remark: &str, console: &Console) {
        let progress = self.progress.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("  {spinner} {elapsed} {wide_msg}");
            let progress = ProgressBar::new_spinner()
                .with_style(style.unwrap_or(ProgressStyle::default_spinner()));
            progress.enable_steady_tick(Duration::from_millis(100));
            console.set_progress(Some(progress.clone()));
            progress
        });
        let name = task.name.lines().next().unwrap_or_default();
        progress.set_message(
            harmless(&format!("{name}  ({remark}{})", some_of(&self.waiting_for))).into_owned(),
        );
    }

    fn printed(&mut self, task: &Arc<TaskInfo>, line: &str, console: &Console) {
        let (started, held_back) = &mut self.output;
        held_back.push(format!("    {line}"));
        if !self.display.streams && started.elapsed() < SLOW {
            held_back.drain(..held_back.len().saturating_sub(MOST_HELD_BACK));
            return self.redraw(task, &format!("{line}; "), console);
        }
        let lines = std::mem::take(held_back).join("\n");
        self.announce(task, console);
        self.redraw(task, "", console);
        console.say(Tone::Faint, &lines);
    }

    fn announce(&mut self, task: &Arc<TaskInfo>, console: &Console) {
        if !self.is_announced(task) {
            self.unfold(console);
            console.say(
                Tone::Plain,
                &format!("  {}{}", task.name, if task.is_handler { " (handler)" } else { "" }),
            );
            self.announced = Some(task.clone());
        }
    }

    fn is_announced(&self, task: &Arc<TaskInfo>) -> bool {
        self.announced.as_ref().is_some_and(|last| Arc::ptr_eq(last, task))
    }

    fn unfold(&mut self, console: &Console) {
        match std::mem::take(&mut self.folded) {
            0 => {}
            1 => console.say(Tone::Faint, "  1 task changed nothing"),
            count => console.say(Tone::Faint, &format!("  {count} tasks changed nothing")),
        }
    }

    fn result(&mut self, task: &Arc<TaskInfo>, host: &str, result: &TaskResult, console: &Console) {
        let status = result.status();
        let asserts = || registry::find(&task.action).is_some_and(|module| module.about.asserts);
        let word = match status {
            Status::Ok if result.is_message && !result.hidden && !asserts() => "ok",
            Status::Skipped if result.is_unknown => "unknown",
            Status::Ok if result.may_change => "unknown",
            Status::Ok | Status::Skipped => return,
            Status::Changed if result.was_applied || result.effects.is_empty() => "changed",
            Status::Changed => "would change",
            Status::Failed => "failed",
            Status::Unreachable => "unreachable",
        };
        self.announce(task, console);
        let item = result.label.clone().map(|label| format!(" ({label})")).unwrap_or_default();
        let excuse = if result.ignored {
            ", ignored"
        } else if result.rescued {
            ", to be rescued"
        } else {
            ""
        };
        let mut lines = vec![console.paint(
            tone(status),
            &format!("    {word}{excuse}: {}{item}", host_label(host, result)),
        )];
        lines.extend(
            self.display.diff(result, console).iter().map(|line| format!("{INDENT}{line}")),
        );
        lines.extend(
            self.details(task, result)
                .lines()
                .map(|line| console.paint(Tone::Plain, &format!("{INDENT}{line}"))),
        );
        lines.extend(
            dependence(result).map(|words| console.paint(Tone::Faint, &format!("{INDENT}{words}"))),
        );
        console.line(&lines.join("\n"));
    }

    /// A message, or the parts of a failure that explain it, as text rather than JSON.
    fn details(&self, task: &TaskInfo, result: &TaskResult) -> String {
        let values = visible(result, &task.action);
        let is_explained_by_diagnostic =
            result.diagnostic.is_some() && !result.ignored && !result.hidden;
        let keys: &[&str] = match result.status() {
            _ if is_explained_by_diagnostic => &[],
            Status::Failed | Status::Unreachable => {
                &["censored", "msg", "assertion", "cmd", "rc", "stdout", "stderr"]
            }
            _ if !result.is_message => &[],
            _ if values.get("msg").is_some_and(|message| message.as_str().is_some()) => &["msg"],
            _ => return self.display.dump(values, true).trim_start_matches('\n').to_owned(),
        };
        let line = |key: &&str| match values.get(*key).filter(|value| value.is_truthy())? {
            value if ["msg", "censored"].contains(key) => Some(value.to_string()),
            Value::List(words) => Some(format!(
                "{key}: {}",
                converge_lang::shell::join(words.iter().map(Value::to_string))
            )),
            value => Some(format!("{key}: {}", value.to_string().trim_end().replace('\n', "\n  "))),
        };
        keys.iter().filter_map(line).collect::<Vec<_>>().join("\n")
    }
}
