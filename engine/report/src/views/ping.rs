//! One line for each host: whether it answered, and how soon.

use std::time::Instant;

use converge_lang::Value;
use converge_run::{Event, Status};

use super::View;
use crate::Console;
use crate::result::{tone, visible};

#[derive(Default)]
pub(crate) struct Ping {
    started: Option<Instant>,
    width: usize,
}

impl View for Ping {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::TaskStarted { hosts, .. } => {
                self.started = Some(Instant::now());
                self.width = hosts.iter().map(|host| host.chars().count()).max().unwrap_or(0);
            }
            Event::HostFinished { host, result, .. } => {
                let reason =
                    visible(result, "").get("msg").map(Value::to_string).unwrap_or_default();
                let elapsed = self.started.map(|start| start.elapsed().as_millis()).unwrap_or(0);
                let verdict = match result.status() {
                    Status::Unreachable => format!("unreachable: {reason}"),
                    Status::Failed => format!("failed: {reason}"),
                    _ => format!("ok  {elapsed} ms"),
                };
                console.say(tone(result.status()), &format!("{host:<0$}  {verdict}", self.width));
            }
            _ => {}
        }
    }
}
