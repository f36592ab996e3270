//! The result of a task, or of one item of its loop, on one host.

use std::collections::BTreeSet;
use std::time::Duration;

use converge_contract::{Effect, Failure, Outcome};
use converge_lang::secrets::Numbers;
use converge_lang::{Diagnostic, Kind, List, Map, Value, map};

const TRACEBACK: &str = "(traceback unavailable)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    Changed,
    Skipped,
    Failed,
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct TaskResult {
    pub changed: bool,
    pub failed: bool,
    pub skipped: bool,
    pub unreachable: bool,
    /// The rest of what `register` gets.
    pub values: Map,
    /// What was done or, in check mode, would be.
    pub effects: Vec<Effect>,
    /// The mistake in the playbook that made it fail, if one did.
    pub diagnostic: Option<Diagnostic>,
    /// By `ignore_errors` or `ignore_unreachable`.
    pub ignored: bool,
    /// It failed within a block that has a `rescue`.
    pub rescued: bool,
    /// The values are shown even without `-v`.
    pub is_message: bool,
    /// It sums up a loop whose items were each reported.
    pub is_summary: bool,
    /// `no_log`: nothing but the status may be shown.
    pub hidden: bool,
    pub shows_diff: bool,
    /// The changed files that every account may read. The content of others is shown only if asked for.
    pub public_files: BTreeSet<String>,
    pub numbers: Numbers,
    /// The module was called with check mode off.
    pub was_applied: bool,
    /// A dry run cannot tell whether it would change anything.
    pub is_unknown: bool,
    /// It is unknown to `verify`, and may change a host or decide whether other tasks do.
    pub may_change: bool,
    /// The earlier task that decides that. The message is its name.
    pub depends_on: Option<Diagnostic>,
    /// It is from the run that this one continues.
    pub is_replayed: bool,
    pub delegate: Option<String>,
    /// What callbacks know its connection as, if it came to use one.
    pub connection: Option<&'static str>,
    /// How to name a loop's item.
    pub label: Option<String>,
    pub elapsed: Duration,
    pub round_trips: u64,
    /// The modules and plugins that needed Python, such as `filter shout`.
    pub python: BTreeSet<String>,
}

impl TaskResult {
    pub fn status(&self) -> Status {
        match self {
            Self { failed: true, .. } => Status::Failed,
            Self { unreachable: true, .. } => Status::Unreachable,
            Self { skipped: true, .. } => Status::Skipped,
            Self { changed: true, .. } => Status::Changed,
            _ => Status::Ok,
        }
    }

    /// As `register` stores it.
    pub fn to_value(&self) -> Value {
        let mut all = map! { "changed" => self.changed, "failed" => self.failed };
        let flags = [("skipped", self.skipped), ("unreachable", self.unreachable)];
        for (name, _) in flags.into_iter().filter(|(_, is_set)| *is_set) {
            all.set(name, true);
        }
        if self.failed || self.unreachable {
            all.set("exception", TRACEBACK);
        }
        for (name, value) in &self.values {
            all.entry(name.clone()).or_insert_with(|| value.clone());
        }
        all.into()
    }

    /// Whether `ignore_errors` and `rescue` apply. They were not written for work that Ansible
    /// would have done and converge cannot: passing over that would be a wrong "ok".
    pub fn is_excusable(&self) -> bool {
        self.diagnostic.as_ref().is_none_or(|error| error.kind != Kind::Unsupported)
    }

    pub fn has_unknown_effect(&self) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Unknown(_)))
    }

    pub fn skip(reason: &str) -> Self {
        Self { skipped: true, values: map! { "skip_reason" => reason }, ..Self::default() }
    }

    /// A result without warnings has no such key.
    pub fn add_warnings(&mut self, warnings: impl Iterator<Item = Value>) {
        let warnings: Vec<_> = warnings.collect();
        if !warnings.is_empty() {
            self.values.set("warnings", warnings);
        }
    }

    /// Adds to `deprecations`, which a result without any lacks.
    pub fn add_deprecations(&mut self, records: impl Iterator<Item = Value>) {
        for record in records {
            let earlier = self.values.take("deprecations").unwrap_or_default();
            self.values.set("deprecations", [earlier.one_or_many(), &[record]].concat());
        }
    }

    /// Fails it, since `changed_when` or `failed_when` cannot be evaluated.
    pub fn fail_in(&mut self, keyword: &str, error: Diagnostic) {
        self.values.set(format!("{keyword}_result"), &error.message);
        if self.failed {
            self.values.set(format!("{keyword}_suppressed_exception"), TRACEBACK);
        }
        self.fail_with(error);
    }

    /// Sets `failed` as `failed_when` says.
    pub fn judge(&mut self, failed: bool) {
        self.values.set("failed_when_result", failed);
        match (self.failed, failed) {
            (true, false) => self.values.set("failed_when_suppressed_exception", TRACEBACK),
            (false, true) if !self.values.flag("msg") => self.values.set(
                "msg",
                "Task failed: Action failed: A 'failed_when' expression evaluated to 'True'.",
            ),
            _ => {}
        }
        self.failed = failed;
    }

    /// Fails it for a mistake in the playbook.
    pub fn fail_with(&mut self, error: Diagnostic) {
        self.failed = true;
        // Playbooks search this for Ansible's words, as in "'name' is undefined".
        self.values.set("msg", format!("Task failed: {}", error.message.replace('`', "'")));
        self.diagnostic = Some(error);
    }

    fn with_lines(mut self) -> Self {
        for stream in ["stdout", "stderr"] {
            if let Some(value) = self.values.get(stream) {
                let text =
                    value.as_shared_str().cloned().unwrap_or_else(|| value.to_string().into());
                let lines = Value::List(List::lines_of(text).into());
                self.values.entry(format!("{stream}_lines").into()).or_insert(lines);
            }
        }
        self
    }
}

impl From<Outcome> for TaskResult {
    fn from(Outcome { changed, skipped, values, is_message, .. }: Outcome) -> Self {
        Self { changed, skipped, values, is_message, ..Self::default() }.with_lines()
    }
}

impl From<Failure> for TaskResult {
    fn from(mut failure: Failure) -> Self {
        let mut values = map! { "msg" => &failure.message };
        values.extend(std::mem::take(&mut failure.values));
        let (changed, unreachable) = (failure.changed, failure.unreachable);
        let diagnostic = failure.diagnostic.take();
        Self { changed, unreachable, failed: !unreachable, values, diagnostic, ..Self::default() }
            .with_lines()
    }
}

impl From<Diagnostic> for TaskResult {
    fn from(error: Diagnostic) -> Self {
        let mut result = Self::default();
        result.fail_with(error);
        result
    }
}
