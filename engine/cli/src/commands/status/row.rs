//! One host's answer to `converge_status`.

use chrono::{DateTime, Utc};
use converge_lang::{Map, Value, secrets};
use converge_project::HostName;
use converge_run::{Status, TaskResult};

pub(super) struct Row {
    pub host: HostName,
    /// Why there is no answer, in a word.
    pub trouble: Option<&'static str>,
    values: Map,
}

impl Row {
    pub fn new(host: &HostName, result: &TaskResult) -> Self {
        let trouble = match result.status() {
            Status::Unreachable => Some("unreachable"),
            Status::Failed => Some("error"),
            _ => None,
        };
        Self { host: host.clone(), trouble, values: secrets::mask_map(&result.values) }
    }

    pub fn message(&self) -> String {
        text(self.values.get("msg"))
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.values.get(name).and_then(Value::as_list).unwrap_or_default()
    }

    pub fn is_applied(&self) -> bool {
        self.values.flag("applied")
    }

    /// Something about the run that was last applied, or nothing.
    pub fn applied(&self, name: &str) -> String {
        text(self.values.get("applied").and_then(|run| run.get(name)))
    }

    pub fn is_dirty(&self) -> bool {
        self.values.get("applied").and_then(|run| run.get("dirty")).is_some_and(Value::is_truthy)
    }

    pub fn time(&self) -> Option<DateTime<Utc>> {
        DateTime::parse_from_rfc3339(&self.applied("time")).ok().map(Into::into)
    }
}

pub(super) fn text(value: Option<&Value>) -> String {
    value.filter(|value| !value.is_null()).map(Value::to_string).unwrap_or_default()
}
