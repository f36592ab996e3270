//! What either side found, in one form.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use indexmap::IndexMap;
use similar::{ChangeTag, TextDiff};

/// These give no result of their own in one side or the other.
const WITHOUT_RESULT: [&str; 4] = ["include_tasks", "include_role", "include", "meta"];
/// Ansible adds these by itself, and they have no place.
const IMPLICIT: [&str; 2] = ["gather_facts", "validate_argument_spec"];

/// A host, a task's place, and how often the host had come there before.
pub(super) type Key = (String, String, usize);

#[derive(Default)]
pub(super) struct Results {
    pub all: IndexMap<Key, Outcome>,
    visits: HashMap<(String, String), usize>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub name: String,
    /// Without its collection.
    pub action: String,
    pub status: String,
    pub message: Option<String>,
    /// The lines that files gain and lose, with their signs and places. `None` if no diff has content.
    pub lines: Option<Vec<(String, String)>>,
    /// The files that those are in, as far as the diffs say.
    pub paths: Vec<String>,
    /// The status of each item of its loop.
    pub items: Vec<String>,
    /// The new modes and links' targets.
    pub attributes: BTreeMap<String, Vec<String>>,
    /// Whether its diff may be shown unasked.
    pub is_public: bool,
}

impl Results {
    /// `place` is `FILE:LINE`.
    pub fn add(&mut self, host: &str, place: &str, mut outcome: Outcome) {
        outcome.action = outcome.action.rsplit('.').next().unwrap_or_default().to_owned();
        if WITHOUT_RESULT.contains(&&*outcome.action) && outcome.status != "failed" {
            return;
        }
        let is_implicit = IMPLICIT.contains(&&*outcome.action) || outcome.name == "Gathering Facts";
        let place = if is_implicit { String::new() } else { canonical(place) };
        let visits = self.visits.entry((host.into(), place.clone())).or_default();
        self.all.insert((host.into(), place, *visits), outcome);
        *visits += 1;
    }
}

fn canonical(place: &str) -> String {
    let (file, line) = place.rsplit_once(':').unwrap_or((place, ""));
    let file = Path::new(file).canonicalize().unwrap_or(file.into());
    format!("{}:{line}", converge_run::saved_plan::inputs::name(&file))
}

impl Outcome {
    pub fn add_content(&mut self, before: &str, after: &str) {
        let diff = TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(before, after);
        let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
        let line = |change: similar::Change<&str>| {
            let ending = if change.missing_newline() { " (with no line end)" } else { "" };
            let number = change.new_index().or(change.old_index()).unwrap_or_default() + 1;
            (
                format!("{}{}", change.tag(), change.value().trim_end_matches('\n')),
                format!("{ending}, in line {number}"),
            )
        };
        let lines: Vec<_> = changed.map(line).collect();
        if !lines.is_empty() {
            self.lines.get_or_insert_default().extend(lines);
        }
    }

    /// Only a value that replaces another counts, since Ansible lists none for what is new.
    pub fn add_attribute(&mut self, name: &str, old: &str, new: &str) {
        let (name, value) = match name {
            "mode" => (name, format!("{new:0>4}")),
            "src" | "target" => ("target", new.into()),
            _ => return,
        };
        if old != new {
            self.attributes.entry(name.into()).or_default().push(value);
        }
    }
}
