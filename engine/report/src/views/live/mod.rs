//! For a terminal: a progress line, with changes, diffs, messages and failures above it.

mod block;
mod ending;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use block::Block;
use converge_contract::registry;
use converge_project::HostName;
use converge_run::{Event, Status, TaskInfo, TaskResult};
use ending::Ending;
use indexmap::{IndexMap, IndexSet};
use indicatif::{ProgressBar, ProgressStyle};

use super::{View, printed, some_of};
use crate::console::harmless;
use crate::result::host_label;
use crate::{Console, Display, Tone, recap};

/// A command that ends sooner keeps its output to itself, as in Ansible. Nor does a result wait
/// longer for other hosts to share it.
const SLOW: Duration = Duration::from_secs(2);
const MOST_HELD_BACK: usize = 10;

pub(crate) struct Live {
    display: Display,
    progress: Option<ProgressBar>,
    started_tasks: usize,
    waiting_for: IndexSet<HostName>,
    /// The task whose name was printed last.
    announced: Option<Arc<TaskInfo>>,
    /// The tasks that ended since then with nothing to show, by why that is.
    folded: BTreeMap<&'static str, usize>,
    /// Whether the running task has done more than skip a host.
    has_run: bool,
    /// When the task began, and what its commands have printed that is not shown yet.
    output: (Instant, Vec<String>),
    unshown: Option<Unshown>,
    ending: Ending,
}

/// One task's results that wait for other hosts to have the same.
struct Unshown {
    task: Arc<TaskInfo>,
    since: Instant,
    blocks: IndexMap<Block, IndexSet<String>>,
}

impl View for Live {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::PlayStarted { name, hosts, .. } if !self.display.is_brief => {
                self.catch_up(console);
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
                (self.output, self.has_run) = ((Instant::now(), Vec::new()), false);
                self.started_tasks += 1;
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
                self.ending.note(task, host, result);
                self.waiting_for.shift_remove(host);
                self.redraw(task, "", console);
            }
            Event::Included { .. } => self.has_run = true,
            Event::TaskFinished { task } => self.finish_task(task, console),
            Event::Halted { reason, .. } => {
                self.flush(console);
                console.say(Tone::Bad, &format!("  Stopping: {reason}."));
            }
            Event::Verified { .. } => self.ending.forget_changes(),
            Event::PlaybookFinished { recap } => {
                recap::print(console, recap, self.display);
                self.ending.print(self.display.is_brief, self.started_tasks, console);
            }
            _ => {}
        }
    }

    fn settle(&mut self, console: &Console) {
        self.progress = None;
        console.end_progress();
        self.catch_up(console);
    }
}

impl Live {
    pub fn new(display: Display) -> Self {
        Self {
            display,
            progress: None,
            started_tasks: 0,
            waiting_for: IndexSet::new(),
            announced: None,
            folded: BTreeMap::new(),
            has_run: false,
            output: (Instant::now(), Vec::new()),
            unshown: None,
            ending: Ending::new(),
        }
    }

    fn redraw(&mut self, task: &TaskInfo, remark: &str, console: &Console) {
        if !console.is_interactive() {
            return;
        }
        let progress = self.progress.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("  {spinner} {elapsed} {wide_msg}");
            let progress = ProgressBar::new_spinner()
                .with_style(style.unwrap_or(ProgressStyle::default_spinner()));
            progress.enable_steady_tick(Duration::from_millis(100));
            console.set_progress(Some(progress.clone()));
            progress
        });
        let (name, hosts) =
            (task.name.lines().next().unwrap_or_default(), some_of(&self.waiting_for));
        let message = format!("task {}: {name}  ({remark}{hosts})", self.started_tasks);
        progress.set_message(harmless(&message).into_owned());
    }

    /// A package manager's output stays on the progress line. If it fails, its result has that.
    fn printed(&mut self, task: &Arc<TaskInfo>, line: &str, console: &Console) {
        let (started, held_back) = &mut self.output;
        held_back.push(format!("    {line}"));
        let installs =
            || registry::find(&task.action).is_some_and(|module| module.about.domain.installs);
        if !self.display.streams
            && (started.elapsed() < SLOW || self.display.is_brief || installs())
        {
            held_back.drain(..held_back.len().saturating_sub(MOST_HELD_BACK));
            return self.redraw(task, &format!("{line}; "), console);
        }
        let lines = std::mem::take(held_back).join("\n");
        self.flush(console);
        self.announce(task, console);
        self.redraw(task, "", console);
        console.say(Tone::Faint, &lines);
    }

    fn result(&mut self, task: &Arc<TaskInfo>, host: &str, result: &TaskResult, console: &Console) {
        self.has_run |= result.status() != Status::Skipped;
        let is_failure =
            (result.failed || result.unreachable) && !result.ignored && !result.rescued;
        let block = Block::of(task, result, self.display, console)
            .filter(|_| is_failure || !self.display.is_brief);
        let Some(block) = block else { return };
        if self.unshown.as_ref().is_some_and(|unshown| !Arc::ptr_eq(&unshown.task, task)) {
            self.flush(console);
        }
        let unshown = self.unshown.get_or_insert_with(|| Unshown {
            task: task.clone(),
            since: Instant::now(),
            blocks: IndexMap::new(),
        });
        unshown.blocks.entry(block).or_default().insert(host_label(host, result));
        // A diagnostic is printed right after this, and belongs under its result.
        if result.diagnostic.is_some()
            || self.output.0.elapsed().min(unshown.since.elapsed()) > SLOW
        {
            self.flush(console);
        }
    }

    fn finish_task(&mut self, task: &Arc<TaskInfo>, console: &Console) {
        self.flush(console);
        self.waiting_for.clear();
        if !self.is_announced(task) && !self.display.is_brief {
            *self
                .folded
                .entry(if self.has_run { "changed nothing" } else { "skipped" })
                .or_default() += 1;
        }
    }

    fn flush(&mut self, console: &Console) {
        let Some(Unshown { task, blocks, .. }) = self.unshown.take() else { return };
        self.announce(&task, console);
        for (block, hosts) in blocks {
            block.print(&some_of(hosts), console);
        }
    }

    fn catch_up(&mut self, console: &Console) {
        self.flush(console);
        self.unfold(console);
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
        let part =
            |(why, count)| format!("{count} {} {why}", if count == 1 { "task" } else { "tasks" });
        let parts: Vec<_> = std::mem::take(&mut self.folded).into_iter().map(part).collect();
        if !parts.is_empty() {
            console.say(Tone::Faint, &format!("  {}", parts.join(", ")));
        }
    }
}
