//! The tasks on which the two sides disagree.

use std::collections::{BTreeSet, HashSet};

use converge_lang::secrets;
use indexmap::IndexMap;

use super::results::{Key, Outcome, Results};

const MOST_LINES: usize = 20;

/// Modules, Ansible's status, converge's, and why converge means to differ in a dry run.
const DELIBERATE: [(&str, &str, &str, &str); 6] = [
    (
        "apt package service systemd systemd_service cron locale_gen ufw",
        "failed",
        "changed",
        "converge predicts a change where an earlier one would bring the package or unit",
    ),
    (
        "get_url",
        "failed",
        "changed",
        "converge does not ask the server about a file that is missing",
    ),
    ("archive", "changed", "ok", "converge gives the answer of a real run"),
    ("locale_gen", "ok", "changed", "converge predicts this module's changes"),
    ("docker_container", "ok", "changed", "converge sees a change of limits or restart policy"),
    (
        "docker_compose_v2",
        "failed",
        "changed",
        "converge predicts a change where Compose's dry run cannot tell",
    ),
];

/// How one task differs, on whichever hosts.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Difference {
    pub task: String,
    pub details: Vec<String>,
    /// Why converge means it.
    pub reason: Option<&'static str>,
}

pub(super) fn find(ours: &Results, theirs: &Results) -> IndexMap<Difference, BTreeSet<String>> {
    let only_theirs = theirs.all.keys().filter(|key| !ours.all.contains_key(*key));
    let mut found = IndexMap::<_, BTreeSet<_>>::new();
    // Once one side has lost a host, the other's remaining tasks have no counterpart.
    let mut parted = HashSet::new();
    for key @ (host, ..) in ours.all.keys().chain(only_theirs) {
        let (ours, theirs) = (ours.all.get(key), theirs.all.get(key));
        if parted.contains(host) && (ours.is_none() || theirs.is_none()) {
            continue;
        }
        if let Some(difference) = difference(key, ours, theirs) {
            parted.extend([ours, theirs].into_iter().flatten().any(has_stopped).then_some(host));
            found.entry(difference).or_default().insert(host.clone());
        }
    }
    found
}

pub(super) fn has_stopped(outcome: &Outcome) -> bool {
    ["failed", "unreachable"].contains(&&*outcome.status)
}

fn difference(
    (_, place, _): &Key,
    ours: Option<&Outcome>,
    theirs: Option<&Outcome>,
) -> Option<Difference> {
    let either = ours.or(theirs)?;
    let task =
        if place.is_empty() { either.name.clone() } else { format!("{} ({place})", either.name) };
    let (details, reason) = match (ours, theirs) {
        (Some(ours), Some(theirs)) if ours.status == theirs.status => (diffs(ours, theirs), None),
        _ => (
            vec![status("Ansible", theirs), status("converge", ours)],
            ours.zip(theirs).and_then(reason),
        ),
    };
    (!details.is_empty()).then_some(Difference { task, details, reason })
}

fn status(side: &str, outcome: Option<&Outcome>) -> String {
    match outcome {
        None => format!("{side} did not come to it"),
        Some(Outcome { status, message: Some(message), .. }) => {
            format!("{side}: {status}: {message}")
        }
        Some(Outcome { status, .. }) => format!("{side}: {status}"),
    }
}

fn reason((ours, theirs): (&Outcome, &Outcome)) -> Option<&'static str> {
    let fits = |(modules, ansible, converge, _): &&(&str, &str, &str, &str)| {
        modules.split(' ').any(|module| module == ours.action)
            && theirs.status == *ansible
            && ours.status == *converge
    };
    DELIBERATE.iter().find(fits).map(|(.., reason)| *reason)
}

/// Many of Ansible's modules have no diff, so only what both sides show is compared.
fn diffs(ours: &Outcome, theirs: &Outcome) -> Vec<String> {
    let mut details = Vec::new();
    if let Some((own, other)) = lines(ours).zip(lines(theirs)) {
        let (own, other) = (&own, &other);
        for (side, lines) in [("Ansible", surplus(other, own)), ("converge", surplus(own, other))] {
            details
                .extend(lines.iter().take(MOST_LINES).map(|line| format!("only {side}: {line}")));
        }
        if !details.is_empty() && !ours.is_public && !secrets::shows_private_files() {
            details = vec!["the diffs differ; the file is private, and `--diff` shows them".into()];
        }
    }
    let is_ours =
        |path: &&String| ours.paths.iter().any(|own| own.ends_with(*path) || path.ends_with(own));
    if let Some(path) = theirs
        .paths
        .iter()
        .find(|path| !is_ours(path))
        .filter(|_| is_whole_file(ours) && !ours.paths.is_empty())
    {
        details.push(format!("Ansible changes {path}, and converge {}", ours.paths.join(", ")));
    }
    // Ansible lists no items of a task with `no_log`, nor of a loop that it makes one call of.
    if !ours.items.is_empty() && !theirs.items.is_empty() && ours.items != theirs.items {
        details.push(format!(
            "the items: {} in Ansible, {} in converge",
            theirs.items.join(" "),
            ours.items.join(" ")
        ));
    }
    for (name, other) in &theirs.attributes {
        if let Some(own) = ours
            .attributes
            .get(name)
            .filter(|own| BTreeSet::from_iter(*own) != BTreeSet::from_iter(other))
        {
            details.push(format!(
                "{name}: {} in Ansible, {} in converge",
                other.join(", "),
                own.join(", ")
            ));
        }
    }
    details
}

/// Other modules of Ansible's show a part of a file, or something else.
fn is_whole_file(outcome: &Outcome) -> bool {
    ["copy", "template", "lineinfile", "blockinfile", "replace", "ini_file"]
        .contains(&&*outcome.action)
}

fn lines(outcome: &Outcome) -> Option<Vec<String>> {
    let line = |(text, place): &(String, String)| {
        if is_whole_file(outcome) { format!("{text}{place}") } else { text.clone() }
    };
    Some(outcome.lines.as_ref()?.iter().map(line).collect())
}

/// The lines that are in `all` more often than in `other`.
fn surplus<'a>(all: &'a [String], other: &[String]) -> Vec<&'a String> {
    let mut counts = std::collections::HashMap::<_, usize>::new();
    for line in other {
        *counts.entry(line).or_default() += 1;
    }
    let mut is_matched = |line: &String| {
        counts.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    all.iter().filter(|line| !is_matched(line)).collect()
}
