//! What is shown of one result, apart from its host. Hosts with the same block share it.

use converge_contract::registry;
use converge_lang::Value;
use converge_run::{Status, TaskInfo, TaskResult};
use indexmap::IndexSet;

use crate::result::{aspects, dependence, tone, visible};
use crate::{Console, Display, Tone};

const INDENT: &str = "      ";

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Block {
    /// Painted, and without the hosts that follow it.
    verdict: String,
    item: String,
    /// Painted.
    lines: Vec<String>,
}

impl Block {
    /// `None` for a result that is not worth a line.
    pub fn of(
        task: &TaskInfo,
        result: &TaskResult,
        display: Display,
        console: &Console,
    ) -> Option<Self> {
        let verdict = format!("{}{}:", word(task, result)?, remark(result));
        let mut lines = display.diff(result, console);
        lines.extend(
            details(task, result, display).lines().map(|line| console.paint(Tone::Plain, line)),
        );
        lines.extend(dependence(result).map(|words| console.paint(Tone::Faint, &words)));
        let item = result.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
        Some(Self { verdict: console.paint(tone(result.status()), &verdict), item, lines })
    }

    pub fn print(&self, hosts: &str, console: &Console) {
        let heading = format!(
            "    {} {}",
            self.verdict,
            console.paint(Tone::Plain, &format!("{hosts}{}", self.item))
        );
        let lines = self.lines.iter().map(|line| format!("{INDENT}{line}"));
        console.line(&Vec::from_iter([heading].into_iter().chain(lines)).join("\n"));
    }
}

fn word(task: &TaskInfo, result: &TaskResult) -> Option<&'static str> {
    let asserts = || registry::find(&task.action).is_some_and(|module| module.about.asserts);
    Some(match result.status() {
        Status::Ok if result.is_message && !result.hidden && !asserts() => "ok",
        Status::Skipped if result.is_unknown => "unknown",
        Status::Ok if result.may_change => "unknown",
        Status::Ok | Status::Skipped => return None,
        Status::Changed if result.was_applied || result.effects.is_empty() => "changed",
        Status::Changed => "would change",
        Status::Failed => "failed",
        Status::Unreachable => "unreachable",
    })
}

fn remark(result: &TaskResult) -> String {
    let aspects: IndexSet<_> = result.effects.iter().flat_map(aspects).collect();
    match () {
        () if result.ignored => ", ignored".into(),
        () if result.rescued => ", to be rescued".into(),
        () if result.status() != Status::Changed || aspects.is_empty() => String::new(),
        () => format!(" {}", Vec::from_iter(aspects).join(", ")),
    }
}

/// A message, or the parts of a failure that explain it, as text rather than JSON.
fn details(task: &TaskInfo, result: &TaskResult, display: Display) -> String {
    let values = visible(result, &task.action);
    let is_explained_by_diagnostic =
        result.diagnostic.is_some() && !result.ignored && !result.hidden;
    let keys: &[&str] = match result.status() {
        _ if is_explained_by_diagnostic => &[],
        Status::Failed | Status::Unreachable => {
            &["censored", "msg", "assertion", "cmd", "rc", "stdout", "stderr"]
        }
        _ if !result.is_message => &[],
        _ if values.get("msg").is_some_and(|message| message.as_str().is_some()) => &["msg"],
        _ => return display.dump(values, true).trim_start_matches('\n').to_owned(),
    };
    let line = |key: &&str| match values.get(*key).filter(|value| value.is_truthy())? {
        value if ["msg", "censored"].contains(key) => Some(value.to_string()),
        Value::List(words) => Some(format!(
            "{key}: {}",
            converge_lang::shell::join(words.iter().map(Value::to_string))
        )),
        value => Some(format!("{key}: {}", value.to_string().trim_end().replace('\n', "\n  "))),
    };
    keys.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}
