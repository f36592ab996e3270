//! One result for each host, as the `ansible` command prints it.

use converge_contract::registry;
use converge_lang::{Map, Value};
use converge_run::{Event, Status};

use super::View;
use crate::result::{tone, visible};
use crate::{Console, Display, Format};

pub(crate) struct AdHoc {
    pub display: Display,
    pub format: Format,
}

impl View for AdHoc {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        if let Event::Printed { host, line, .. } = *event {
            console.remark(&super::printed(host, line));
        }
        let Event::HostFinished { task, host, result } = *event else { return };
        for line in &self.display.diff(result, console) {
            console.line(line);
        }
        let is_command =
            registry::find(&task.action).is_some_and(|module| module.about.one_command);
        let word = match result.status() {
            Status::Skipped => {
                return console.say(tone(Status::Skipped), &format!("{host} | SKIPPED"));
            }
            Status::Ok => "SUCCESS",
            Status::Changed => "CHANGED",
            Status::Failed => "FAILED!",
            Status::Unreachable => "UNREACHABLE!",
        };
        let values = visible(result, &task.action);
        let text = match values.get("rc").filter(|_| is_command) {
            Some(rc) => {
                format!("{} | rc={rc} {}", word.trim_end_matches('!'), self.output(&values))
            }
            None => {
                format!("{word} => {}", self.display.dump(values, self.format == Format::AdHoc))
            }
        };
        console.say(tone(result.status()), &format!("{host} | {text}"));
    }
}

impl AdHoc {
    fn output(&self, values: &Map) -> String {
        let [stdout, stderr, message] = ["stdout", "stderr", "msg"]
            .map(|key| values.get(key).map(Value::to_string).unwrap_or_default());
        if self.format == Format::AdHoc {
            let parts = [stdout, stderr, message].into_iter().filter(|part| !part.is_empty());
            return format!(">>\n{}", parts.collect::<Vec<_>>().join("\n").replace("\r\n", "\n"));
        }
        let stderr = if stderr.is_empty() { stderr } else { format!(" (stderr) {stderr}") };
        format!("| (stdout) {stdout}{stderr}").replace('\n', "\\n")
    }
}
