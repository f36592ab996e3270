//! What `--output json` prints. Other programs depend on it, so within a version fields and events
//! may be added and nothing else may change. docs/ci.md describes each.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use converge_lang::{Diagnostic, Map, Span, Value, secrets};
use converge_run::Recap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::diagnostics::shortened;

pub(super) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Record {
    RunStarted(Run),
    PlayStarted {
        play: usize,
        batch: usize,
        name: String,
        position: Option<Position>,
        hosts: Vec<String>,
    },
    TaskStarted {
        task: usize,
        play: usize,
        name: String,
        action: String,
        handler: bool,
        position: Option<Position>,
        hosts: Vec<String>,
    },
    Retrying {
        task: usize,
        host: String,
        retries_left: i64,
    },
    Printed {
        task: usize,
        host: String,
        line: String,
    },
    ItemFinished(HostResult),
    HostFinished(HostResult),
    TaskFinished {
        task: usize,
    },
    Included {
        task: usize,
        what: String,
        item: Option<String>,
        hosts: Vec<String>,
    },
    Halted {
        reason: String,
    },
    Warning(Problem),
    Error(Problem),
    Recap {
        hosts: BTreeMap<String, Counters>,
    },
    RunFinished {
        outcome: Outcome,
        exit_code: u8,
        seconds: f64,
    },
    /// From a later release.
    #[serde(other)]
    Other,
}

/// What was asked for. The other arguments are left out, since they may hold secrets.
#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub version: String,
    pub command: RunKind,
    pub check: bool,
    pub target: Option<String>,
    pub limit: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Apply,
    Verify,
    Ping,
    Exec,
    History,
    Undo,
    Status,
    Blame,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Drift,
    /// `verify` found no drift, but could not judge every task that may change a host.
    Unknown,
    Failed,
    Unreachable,
    Interrupted,
    /// The run could not start or go on, for a reason that is no single host's.
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Ok,
    Changed,
    Skipped,
    Failed,
    Unreachable,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct HostResult {
    pub task: usize,
    pub name: String,
    pub host: String,
    pub delegate: Option<String>,
    pub item: Option<String>,
    pub status: Status,
    pub changed: bool,
    pub ignored: bool,
    pub rescued: bool,
    pub applied: bool,
    pub unknown: bool,
    #[serde(default)]
    pub may_change: bool,
    pub hidden: bool,
    pub python: Vec<String>,
    /// The earlier task on which a dry run's result hinges.
    pub depends_on: Option<Note>,
    pub seconds: f64,
    pub values: Option<serde_json::Map<String, Json>>,
    pub diffs: Vec<Difference>,
    pub error: Option<Problem>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Difference {
    Text { subject: String, unified: String },
    Note { note: String },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Problem {
    pub message: String,
    pub position: Option<Position>,
    pub notes: Vec<Note>,
    pub hints: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Note {
    pub message: String,
    pub position: Option<Position>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Position {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub ok: u32,
    pub changed: u32,
    pub unreachable: u32,
    pub failed: u32,
    pub skipped: u32,
    pub rescued: u32,
    pub ignored: u32,
}

impl Record {
    pub fn to_line(&self, run: &str, time: &str) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            schema: u32,
            run: &'a str,
            time: &'a str,
            #[serde(flatten)]
            record: &'a Record,
        }
        let line = Line { schema: VERSION, run, time, record: self };
        let text = serde_json::to_string(&line).unwrap_or_default();
        // JSON allows these in a string, but terminals obey some, and others end a line for Python.
        text.chars().fold(String::with_capacity(text.len()), |mut safe, c| {
            match c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
                true => drop(write!(safe, "\\u{:04x}", u32::from(c))),
                false => safe.push(c),
            }
            safe
        })
    }
}

/// What strict JSON has no form for, such as `NaN` or a date, becomes text.
pub(crate) fn json_of(values: &Map) -> serde_json::Map<String, Json> {
    fn convert(value: &Value) -> Json {
        let number =
            |number: Option<_>| number.map_or_else(|| value.to_string().into(), Json::Number);
        match value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Int(whole) => number(serde_json::Number::from_i128(*whole)),
            Value::Float(real) => number(serde_json::Number::from_f64(*real)),
            Value::List(items) => items.iter().map(convert).collect(),
            Value::Map(map) => json_of(map).into(),
            Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
            Value::Str(_) | Value::Timestamp(_) => value.to_string().into(),
        }
    }
    values.iter().map(|(key, value)| (key.to_string(), convert(value))).collect()
}

impl Position {
    pub fn of(span: &Span) -> Option<Self> {
        let (line, column) = span.line_and_column()?;
        Some(Self { file: shortened(span.file()?.path()), line, column })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Self {
        let mask = |text: &String| secrets::mask(text).into_owned();
        let note = |(message, span): &(String, Span)| Note {
            message: mask(message),
            position: Position::of(span),
        };
        Self {
            message: mask(&diagnostic.message),
            position: Position::of(&diagnostic.span),
            notes: diagnostic.notes.iter().map(note).collect(),
            hints: diagnostic.hints.iter().map(mask).collect(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = |place: &Option<Position>| place.as_ref().map(|place| format!(" ({place})"));
        write!(f, "{}{}", self.message, at(&self.position).unwrap_or_default())?;
        for Note { message, position } in &self.notes {
            write!(f, "\nnote: {message}{}", at(position).unwrap_or_default())?;
        }
        self.hints.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl From<&Recap> for Record {
    fn from(recap: &Recap) -> Self {
        let hosts = recap.hosts.iter().map(|(host, counters)| {
            let converge_run::Counters {
                ok,
                changed,
                unreachable,
                failed,
                skipped,
                rescued,
                ignored,
            } = *counters;
            (
                host.to_string(),
                Counters { ok, changed, unreachable, failed, skipped, rescued, ignored },
            )
        });
        Self::Recap { hosts: hosts.collect() }
    }
}

impl From<converge_run::Status> for Status {
    fn from(status: converge_run::Status) -> Self {
        match status {
            converge_run::Status::Ok => Self::Ok,
            converge_run::Status::Changed => Self::Changed,
            converge_run::Status::Skipped => Self::Skipped,
            converge_run::Status::Failed => Self::Failed,
            converge_run::Status::Unreachable => Self::Unreachable,
        }
    }
}
