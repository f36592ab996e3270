//! What a task did, as the text of a snapshot.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use converge_contract::{Diff, Effect, Plan, Update};
use converge_fake::{Call, Node, Tree, masked};
use converge_lang::json::{self, Style};
use converge_lang::{Map, Value, map};
use converge_ops::{ByteSlice, FileKind, Metadata};
use similar::{ChangeTag, TextDiff};

use crate::play::Ending;

/// Values that the controller's clock gives.
const TIMED: [&str; 2] = ["delta", "elapsed"];
/// Of a longer value the snapshot has the start, and a checksum.
const LONGEST_VALUE: usize = 400;
/// A mapping of such a length gets a line for each entry.
const SPREAD: Range<usize> = 100..2000;

pub struct Report {
    pub checked: Ending,
    pub applied: Ending,
    pub effects: Vec<Effect>,
    pub warnings: Vec<String>,
}

impl Report {
    /// Of check mode's values it has those that the real run does not give too.
    pub fn text(&self) -> String {
        let (applied, mut checked) = (values(&self.applied), values(&self.checked));
        checked.retain(|line| !applied.contains(line));
        let updates = self.applied.iter().flat_map(|outcome| &outcome.updates);
        [
            format!("check: {}\n{}", status(&self.checked), indented(checked)),
            format!("result: {}\n{}", status(&self.applied), indented(applied)),
            section("warnings", self.warnings.clone()),
            section("updates", updates.filter_map(update).collect()),
            section("effects", self.effects.iter().map(effect).collect()),
        ]
        .concat()
    }
}

/// Whether a plan changes anything, and what. `None` for a failure.
pub fn outline(plan: &converge_contract::Result<Plan>) -> Option<(bool, String)> {
    let plan = plan.as_ref().ok()?;
    Some((plan.predicted.changed, masked(&String::from_iter(plan.effects().iter().map(effect)))))
}

fn status(ending: &Ending) -> &'static str {
    match ending {
        Ok(outcome) if outcome.skipped => "skipped",
        Ok(outcome) if outcome.changed => "changed",
        Ok(_) => "ok",
        Err(failure) if failure.unreachable => "unreachable",
        Err(failure) if failure.changed => "failed, changed",
        Err(_) => "failed",
    }
}

fn values(ending: &Ending) -> Vec<String> {
    match ending {
        Ok(outcome) => lines(&outcome.values),
        Err(failure) => {
            let mut values = map! { "msg" => &failure.message };
            values.extend(failure.values.clone());
            lines(&values)
        }
    }
}

/// Sorted by name, since no playbook sees their order.
fn lines(values: &Map) -> Vec<String> {
    let line = |(name, value): (&Value, &Value)| match value {
        _ if TIMED.contains(&name.to_string().as_str()) => format!("{name}: <varies>"),
        Value::Map(inner) if SPREAD.contains(&json(value).len()) => {
            format!("{name}:\n{}", indented(lines(inner)))
        }
        _ => format!("{name}: {}", shortened(masked(&json(value)))),
    };
    BTreeSet::from_iter(values.iter().map(line)).into_iter().collect()
}

fn shortened(text: String) -> String {
    if text.len() <= LONGEST_VALUE {
        return text;
    }
    let sum = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(&text));
    format!("{text:.LONGEST_VALUE$}… {sum:.8}")
}

pub fn json(value: &Value) -> String {
    json::dump(value, &Style { ensure_ascii: false, ..Style::default() })
}

/// Facts are among the values already.
fn update(update: &Update) -> Option<String> {
    let text = |map: &Map| json(&map.clone().into());
    Some(match update {
        Update::Facts(_) => return None,
        Update::Variables { values, cacheable } => {
            format!("set {}, cacheable: {cacheable}", text(values))
        }
        Update::IncludedVariables { nodes, merge } => {
            format!("include {}, merge: {merge:?}", text(&nodes.unrendered()))
        }
        Update::AddHost { name, groups, variables } => {
            format!("add {name} to {groups:?} with {}", text(variables))
        }
        Update::JoinGroup { group, parents } => format!("join {group} in {parents:?}"),
    })
}

/// What becomes of a file is in the tree's change.
fn effect(effect: &Effect) -> String {
    let (sign, name) = effect.summary();
    let mut text = format!("{sign} {name}\n");
    for diff in effect.diffs().iter().filter(|_| !matches!(effect, Effect::File(_))) {
        text += &indented(match diff {
            Diff::Text { before, after, .. } => changed_lines(before, after),
            Diff::Note(note) => vec![note.clone()],
        });
    }
    text
}

pub fn commands(ran: &[Call]) -> String {
    let with_input = |call: &Call| {
        let input = call.input.lines().map(|line| format!("< {line}"));
        format!("{}\n{}", call.command, indented(input.collect()))
    };
    section("commands", ran.iter().map(with_input).collect())
}

pub fn tree_change(before: &Tree, after: &Tree) -> String {
    let [old, new] = [before, after].map(|tree| BTreeMap::from_iter(tree.places()));
    let line = |place: &Path| {
        let (old, new) = (old.get(place).copied(), new.get(place).copied());
        let [was, is] = [old, new].map(|node| node.map(describe).unwrap_or_default());
        let lines = indented(changed_lines(&text(old), &text(new)));
        let place = place.display();
        match (old, new) {
            (None, _) => Some(format!("+ {place} ({is})\n{lines}")),
            (_, None) => Some(format!("- {place}")),
            _ if was != is => Some(format!("~ {place} ({was} -> {is})\n{lines}")),
            _ if !lines.is_empty() => Some(format!("~ {place}\n{lines}")),
            (Some(old), Some(new)) => (old != new && !new.is(FileKind::Directory))
                .then(|| format!("~ {place} (modified at {})", new.modified)),
        }
    };
    let places = BTreeSet::from_iter(old.keys().chain(new.keys()).copied());
    section("tree", places.into_iter().filter_map(line).collect())
}

fn describe(node: &Node) -> String {
    let Metadata { kind, mode, uid, gid } = node.metadata;
    match kind {
        FileKind::Link => format!("Link {uid}:{gid} to {}", node.content),
        _ => format!("{kind:?} {mode:o} {uid}:{gid}"),
    }
}

fn text(node: Option<&Node>) -> String {
    let content = node.filter(|node| node.is(FileKind::File)).map_or(&[][..], |file| &file.content);
    content.to_str().map_or_else(|_| format!("({} bytes)\n", content.len()), masked)
}

pub fn project_change(old: &BTreeMap<PathBuf, String>, new: &BTreeMap<PathBuf, String>) -> String {
    let changed = new.iter().filter(|(path, text)| old.get(*path) != Some(text));
    section(
        "project",
        changed.map(|(path, text)| format!("{}: {text:?}", path.display())).collect(),
    )
}

fn changed_lines(before: &str, after: &str) -> Vec<String> {
    let diff = TextDiff::from_lines(before, after);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    let line = |change: similar::Change<&str>| {
        let number = change.new_index().or(change.old_index()).unwrap_or_default() + 1;
        let end = if change.missing_newline() { " (no line end)" } else { "" };
        format!("{number}{} {}{end}", change.tag(), change.value().trim_end_matches('\n'))
    };
    changed.map(line).collect()
}

fn section(title: &str, items: Vec<String>) -> String {
    if items.is_empty() { String::new() } else { format!("{title}:\n{}", indented(items)) }
}

fn indented(items: Vec<String>) -> String {
    let lines = items.iter().flat_map(|item| item.lines());
    lines.map(|line| format!("  {}\n", line.trim_end())).collect()
}
