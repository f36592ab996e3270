//! Under each host's name, the message of the last task, or of the one that failed.

use converge_lang::Value;
use converge_run::{Event, Status};

use super::View;
use crate::result::{tone, visible};
use crate::{Console, Tone};

pub(crate) struct Messages {
    /// The name of the task whose messages are the point.
    pub task: &'static str,
}

impl View for Messages {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        let Event::HostFinished { task, host, result } = *event else { return };
        let word = match result.status() {
            Status::Failed => "failed",
            Status::Unreachable => "unreachable",
            _ if task.name != self.task => return,
            Status::Ok | Status::Changed if result.values.flag("irreversible") => {
                if result.was_applied { "partly undone" } else { "would be partly undone" }
            }
            Status::Changed if result.was_applied => "undone",
            Status::Changed => "would be undone",
            Status::Ok | Status::Skipped => "",
        };
        console.say(tone(result.status()), format!("{host}  {word}").trim_end());
        let message = visible(result, "").get("msg").map(Value::to_string).unwrap_or_default();
        for line in message.lines() {
            console.say(Tone::Plain, &format!("  {line}"));
        }
    }
}
