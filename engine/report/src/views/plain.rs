//! Ansible's own lines, for logs and for the tools that read them.

use std::sync::Arc;

use converge_run::{Event, Status, TaskInfo, TaskResult};

use super::{View, printed};
use crate::recap::{self, banner};
use crate::result::{dependence, host_label, tone, visible};
use crate::{Console, Display, Tone};

pub(crate) struct Plain {
    display: Display,
    /// The task whose heading came last. With the `free` strategy headings repeat.
    announced: Option<Arc<TaskInfo>>,
}

impl View for Plain {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::PlayStarted { name, .. } => banner(console, &format!("PLAY [{name}]")),
            Event::NoHostsMatched => console.say(Tone::Skipped, "skipping: no hosts matched"),
            Event::TaskStarted { task, .. }
                if self.display.shows_ok && self.display.shows_skipped =>
            {
                self.announce(task, console);
            }
            Event::PlaybookStarted { name, plays }
                if self.display.verbosity > 1 && !name.is_empty() =>
            {
                banner(console, &format!("PLAYBOOK: {}", name.rsplit('/').next().unwrap_or(name)));
                console.say(Tone::Faint, &format!("{plays} plays in {name}"));
            }
            Event::Notified { handler, host } if self.display.verbosity > 1 => {
                console.say(Tone::Faint, &format!("NOTIFIED HANDLER {} for {host}", handler.name));
            }
            Event::JobPolled { task, host, id } => self.job(
                task,
                &format!("POLL on {host}: jid={id} started=True finished=False"),
                console,
            ),
            Event::JobEnded { task, host, result } => {
                let word = if result.failed { "FAILED" } else { "OK" };
                let id = result.values.get("ansible_job_id").cloned().unwrap_or_default();
                self.job(task, &format!("{word} on {host}: jid={id}"), console);
            }
            Event::PlaybookStarted { .. }
            | Event::Prompting { .. }
            | Event::Including { .. }
            | Event::Notified { .. }
            | Event::TaskStarted { .. }
            | Event::TaskFinished { .. }
            | Event::Verified { .. } => {}
            Event::Retrying { task, host, retries_left } => {
                self.announce(task, console);
                let line = format!(
                    "FAILED - RETRYING: [{host}]: {} ({retries_left} retries left).",
                    task.name
                );
                console.say(Tone::Faint, &line);
            }
            Event::Printed { task, host, line } => {
                self.announce(task, console);
                console.say(Tone::Faint, &printed(host, line));
            }
            Event::ItemFinished { task, host, result } => self.result(task, host, result, console),
            Event::HostFinished { task, host, result } => {
                if !result.is_summary || result.skipped {
                    self.result(task, host, result, console);
                }
                if result.ignored {
                    console.say(Tone::Skipped, "...ignoring");
                }
            }
            Event::Included { what, hosts, label, .. } => {
                let item = label.map(|label| format!(" => (item={label})")).unwrap_or_default();
                console.say(
                    Tone::Skipped,
                    &format!("included: {what} for {}{item}", hosts.join(", ")),
                );
            }
            Event::Halted { reason, .. } => {
                banner(console, "NO MORE HOSTS LEFT");
                console.say(Tone::Bad, reason);
            }
            Event::PlaybookFinished { recap } => recap::print(console, recap, self.display),
        }
    }
}

impl Plain {
    pub fn new(display: Display) -> Self {
        Self { display, announced: None }
    }

    fn announce(&mut self, task: &Arc<TaskInfo>, console: &Console) {
        if self.announced.replace(task.clone()).is_some_and(|last| Arc::ptr_eq(&last, task)) {
            return;
        }
        let kind = if task.is_handler { "RUNNING HANDLER" } else { "TASK" };
        banner(console, &format!("{kind} [{}]", task.name));
        if self.display.verbosity > 1 {
            console.say(Tone::Faint, &format!("task path: {}", task.span));
        }
    }

    fn job(&mut self, task: &Arc<TaskInfo>, news: &str, console: &Console) {
        self.announce(task, console);
        console.say(Tone::Faint, &format!("ASYNC {news}"));
    }

    fn result(&mut self, task: &Arc<TaskInfo>, host: &str, result: &TaskResult, console: &Console) {
        let (display, status) = (self.display, result.status());
        if (status == Status::Ok && !display.shows_ok)
            || (status == Status::Skipped && !display.shows_skipped)
        {
            return;
        }
        self.announce(task, console);
        let diff = display.diff(result, console);
        if !diff.is_empty() {
            console.line(&format!("{}\n", diff.join("\n")));
        }
        let mut line = status_line(&host_label(host, result), result);
        let is_message = result.is_message && !result.hidden;
        if is_message || display.verbosity > 0 || result.failed || result.unreachable {
            line += &format!(" => {}", display.dump(visible(result, &task.action), is_message));
        }
        line.extend(dependence(result).map(|words| format!(" ({words})")));
        console.say(tone(status), &line);
    }
}

fn status_line(host: &str, result: &TaskResult) -> String {
    let label = result.label.clone();
    let word = match (result.status(), &label) {
        (Status::Failed, None) => return format!("fatal: [{host}]: FAILED!"),
        (Status::Unreachable, None) => return format!("fatal: [{host}]: UNREACHABLE!"),
        (Status::Failed | Status::Unreachable, Some(item)) => {
            return format!("failed: [{host}] (item={item})");
        }
        (Status::Changed, _) => "changed",
        (Status::Skipped, _) if result.depends_on.is_some() || result.may_change => "unknown",
        (Status::Ok, _) if result.may_change => "unknown",
        (Status::Ok, _) => "ok",
        (Status::Skipped, _) => "skipping",
    };
    let item = label.map(|item| format!(" => (item={item})"));
    format!("{word}: [{host}]{}", item.unwrap_or_default())
}
