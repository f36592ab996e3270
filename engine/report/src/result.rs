//! What may be shown of a result, and how it is written.

use converge_contract::{Effect, registry};
use converge_host::write::{FileAction, FileChange};
use converge_lang::{Map, Result, Value, json, map, secrets, yaml};

use converge_project::Settings;
use converge_project::playbook::Project;
use converge_project::settings::ResultFormat;
use converge_run::{Status, TaskResult};

use crate::record::Difference;
use crate::{Console, Tone, diff};

const CENSORED: &str =
    "the output has been hidden due to the fact that 'no_log: true' was specified for this result";

/// What the status line, a diff or a warning already gives, and bookkeeping that only `register` needs.
const UNSHOWN: [&str; 9] = [
    "failed",
    "skipped",
    "diff",
    "warnings",
    "deprecations",
    "exception",
    "changed_when_suppressed_exception",
    "failed_when_suppressed_exception",
    "changed_when_result",
];
const LOOP_KEYS: [&str; 3] = ["ansible_loop_var", "ansible_index_var", "ansible_loop"];

/// The settings that shape output.
#[derive(Clone, Copy)]
pub struct Display {
    pub verbosity: u8,
    pub shows_ok: bool,
    /// Whether every line of a running command is wanted, and not only those of slow ones.
    pub streams: bool,
    /// Whether only failures and the end are wanted.
    pub is_brief: bool,
    pub shows_skipped: bool,
    pub shows_statistics: bool,
    diff_context: usize,
    format: ResultFormat,
}

impl Display {
    pub fn new(settings: &Settings) -> Self {
        Self {
            verbosity: settings.verbosity,
            shows_ok: settings.display_ok_hosts,
            streams: false,
            is_brief: false,
            shows_skipped: settings.display_skipped_hosts,
            shows_statistics: settings.show_custom_stats,
            diff_context: settings.diff_context,
            format: settings.result_format,
        }
    }

    /// With the one option that an extra variable can set.
    pub fn with_extra_vars(self, project: &Project) -> Result<Self> {
        let given = project.extra_templar().variable("ansible_display_skipped_hosts")?;
        Ok(Self {
            shows_skipped: given.and_then(|it| it.to_flag()).unwrap_or(self.shows_skipped),
            ..self
        })
    }

    #[must_use]
    pub fn streaming(self, streams: bool) -> Self {
        Self { streams, ..self }
    }

    #[must_use]
    pub fn brief(self, is_brief: bool) -> Self {
        Self { is_brief, ..self }
    }

    /// What follows `=>`: on one line, unless it is meant to be read.
    pub(crate) fn dump(&self, values: Map, is_readable: bool) -> String {
        let value = Value::from(values);
        let as_yaml = (self.format == ResultFormat::Yaml)
            .then(|| yaml::dump(&value, &yaml::Style::readable()));
        if let Some(Ok(text)) = as_yaml {
            return text.lines().map(|line| format!("\n    {line}")).collect();
        }
        let layout = if is_readable || self.verbosity > 2 {
            json::Style::indented(4)
        } else {
            json::Style::default()
        };
        json::dump(&value, &json::Style { sort_keys: true, ensure_ascii: false, ..layout })
    }

    /// The painted diff, if one was asked for and may be shown.
    pub(crate) fn diff(&self, result: &TaskResult, console: &Console) -> Vec<String> {
        diff::lines(&self.differences(result), console)
    }

    /// The diffs, if they were asked for and may be shown.
    pub(crate) fn differences(&self, result: &TaskResult) -> Vec<Difference> {
        if !result.shows_diff || result.hidden || !result.changed || result.failed {
            return Vec::new();
        }
        diff::of(result, self.diff_context)
    }
}

/// The values that may be shown.
pub(crate) fn visible(result: &TaskResult, action: &str) -> Map {
    if result.hidden {
        return map! { "censored" => CENSORED, "changed" => result.changed };
    }
    let mut values = result.to_value().as_map().cloned().unwrap_or_default();
    for key in &UNSHOWN {
        values.take(key);
    }
    if registry::find(action).is_some_and(|module| module.about.prints) && !result.failed {
        let loop_variables = LOOP_KEYS.map(|key| values.take(key));
        values.take("changed");
        if values.contains_key("msg") {
            loop_variables
                .iter()
                .flatten()
                .filter_map(Value::as_str)
                .for_each(|name| drop(values.take(name)));
        }
    }
    let mut shown = secrets::mask_fields(&values, result.numbers);
    // Programs read this one as a number, and no task passes a secret on in it.
    if let Some(status @ Value::Int(_)) = values.get("rc") {
        shown.set("rc", status.clone());
    }
    shown
}

/// What a dry run's result hinges on, and what went wrong without that.
pub(crate) fn dependence(result: &TaskResult) -> Option<String> {
    let cause = result.depends_on.as_ref()?;
    let failure = result
        .values
        .get("msg")
        .filter(|_| result.is_unknown && !result.hidden && !result.is_summary);
    let failure = failure
        .map(|message| format!("; {}", message.to_string().lines().next().unwrap_or_default()));
    Some(
        secrets::mask(&format!(
            "depends on `{}` ({}){}",
            cause.message,
            crate::place(&cause.span),
            failure.unwrap_or_default()
        ))
        .into_owned(),
    )
}

/// What changes about a file that is there and stays: `content`, `mode` or `owner`.
pub(crate) fn aspects(effect: &Effect) -> Vec<&'static str> {
    let Effect::File(FileChange { before: Some(before), action, .. }) = effect else {
        return Vec::new();
    };
    let (has_content, set) = match action {
        FileAction::Write(write) => (true, &write.attributes),
        FileAction::SetAttributes(set) => (false, set),
        _ => return Vec::new(),
    };
    let is_other = |wanted: &Option<String>, name: &Option<String>, id: u32| {
        wanted
            .as_ref()
            .is_some_and(|wanted| Some(wanted) != name.as_ref() && *wanted != id.to_string())
    };
    let all = [
        ("content", has_content),
        ("mode", set.mode.is_some_and(|mode| mode != before.mode)),
        (
            "owner",
            is_other(&set.owner, &before.owner, before.uid)
                || is_other(&set.group, &before.group, before.gid),
        ),
    ];
    all.into_iter().filter_map(|(aspect, changes)| changes.then_some(aspect)).collect()
}

/// `web` or `web -> db`.
pub(crate) fn host_label(host: &str, result: &TaskResult) -> String {
    result
        .delegate
        .as_ref()
        .map_or_else(|| host.to_owned(), |delegate| format!("{host} -> {delegate}"))
}

pub(crate) fn tone(status: Status) -> Tone {
    match status {
        Status::Ok => Tone::Good,
        Status::Changed => Tone::Changed,
        Status::Skipped => Tone::Skipped,
        Status::Failed | Status::Unreachable => Tone::Bad,
    }
}
