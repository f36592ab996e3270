//! Events as records, which hold no more than the text would show.

use std::sync::Arc;

use converge_project::HostName;
use converge_run::{Event, TaskInfo, TaskResult};

use super::View;
use crate::record::{HostResult, Note, Position, Record, json_of, seconds};
use crate::result::visible;
use crate::{Console, Display};

pub(crate) struct Records {
    display: Display,
    /// Values may be secrets, such as those of `include_vars`, so usually few results give theirs.
    shows_all_values: bool,
    plays: usize,
    tasks: super::TaskNumbers,
}

impl View for Records {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        console.record(match *event {
            Event::PlayStarted { name, span, batch, hosts, .. } => {
                self.plays += usize::from(batch == 1);
                let (name, position) = (name.to_owned(), Position::of(span));
                Record::PlayStarted { play: self.plays, batch, name, position, hosts: names(hosts) }
            }
            Event::TaskStarted { task, hosts } => Record::TaskStarted {
                task: self.tasks.of(task),
                play: self.plays,
                name: task.name.clone(),
                action: task.action.clone(),
                handler: task.is_handler,
                position: Position::of(&task.span),
                hosts: names(hosts),
            },
            Event::Retrying { task, host, retries_left } => {
                Record::Retrying { task: self.tasks.of(task), host: host.to_string(), retries_left }
            }
            Event::Printed { .. } if !self.display.streams => return,
            Event::Printed { task, host, line } => Record::Printed {
                task: self.tasks.of(task),
                host: host.to_string(),
                line: converge_lang::secrets::mask(line).into_owned(),
            },
            Event::ItemFinished { task, host, result } => {
                Record::ItemFinished(self.result(task, host, result))
            }
            Event::HostFinished { task, host, result } => {
                Record::HostFinished(self.result(task, host, result))
            }
            Event::TaskFinished { task } => Record::TaskFinished { task: self.tasks.of(task) },
            Event::Included { task, what, hosts, label } => Record::Included {
                task: self.tasks.of(task),
                what: what.to_owned(),
                item: label.map(str::to_owned),
                hosts: names(hosts),
            },
            Event::Halted { reason, .. } => Record::Halted { reason: reason.to_owned() },
            Event::PlaybookStarted { .. }
            | Event::Prompting { .. }
            | Event::JobPolled { .. }
            | Event::JobEnded { .. }
            | Event::Including { .. }
            | Event::Notified { .. }
            | Event::NoHostsMatched
            | Event::Verified { .. }
            | Event::PlaybookFinished { .. } => {
                return;
            }
        });
    }
}

impl Records {
    pub fn new(display: Display, shows_all_values: bool) -> Self {
        Self { display, shows_all_values, plays: 0, tasks: Default::default() }
    }

    fn result(&mut self, task: &Arc<TaskInfo>, host: &str, result: &TaskResult) -> HostResult {
        let is_wanted =
            self.shows_all_values || result.is_message || result.failed || result.unreachable;
        // A loop's items have each given their own.
        let shows_values = is_wanted && !result.hidden && !result.is_summary;
        let error = result.diagnostic.as_ref().filter(|_| shows_values && result.failed);
        HostResult {
            task: self.tasks.of(task),
            name: task.name.clone(),
            host: host.to_owned(),
            delegate: result.delegate.clone(),
            item: result.label.clone().filter(|_| !result.hidden),
            status: result.status().into(),
            changed: result.changed,
            ignored: result.ignored,
            rescued: result.rescued,
            applied: result.was_applied,
            unknown: result.is_unknown,
            may_change: result.may_change,
            depends_on: result.depends_on.as_ref().map(|cause| Note {
                message: cause.message.clone(),
                position: Position::of(&cause.span),
            }),
            hidden: result.hidden,
            python: result.python.iter().cloned().collect(),
            seconds: seconds(result.elapsed),
            values: shows_values.then(|| json_of(&visible(result, &task.action))),
            diffs: self.display.differences(result),
            error: error.map(Into::into),
        }
    }
}

fn names(hosts: &[HostName]) -> Vec<String> {
    hosts.iter().map(ToString::to_string).collect()
}
