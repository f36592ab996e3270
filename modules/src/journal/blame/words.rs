//! What `converge blame` prints about a path.

use converge_host::journal::{After, Entry, Line, one_line};

use super::{Finding, action};
use crate::journal::edits::{Difference, Touch};
use crate::journal::summary::{Summary, time_of};

const MOST_SUSPECTS: usize = 5;

pub(super) fn tell(finding: &Finding, runs: &[Summary]) -> String {
    let mut lines = vec![match &finding.now.link {
        Some(link) => format!("{} -> {}", finding.path, link.text),
        None => finding.path.clone(),
    }];
    lines.push(format!("  {}", verdict(finding, runs)));
    lines.extend(suspects(finding, runs));
    // Each change that a task makes to a new file has a line of its own.
    let mut touches = finding.touches.clone();
    touches.reverse();
    touches.dedup_by(|later, first| {
        later.file.after == After::Attributes
            && (later.run.id, &later.line.task, &later.line.source)
                == (first.run.id, &first.line.task, &first.line.source)
    });
    lines.extend(touches.iter().rev().flat_map(|touch| change(touch, &finding.path)));
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}

fn verdict(finding: &Finding, runs: &[Summary]) -> String {
    let Some(expected) = &finding.expected else { return unmanaged(finding, runs) };
    let what = match &finding.difference {
        None if matches!(expected.after(), After::Attributes) => {
            return "Its owner and mode are as they were set. No kept run wrote it.".into();
        }
        None if matches!(expected.after(), After::File { sha256: None, .. }) => {
            return "The journal has no checksum to tell whether it has been edited.".into();
        }
        None => return "Not edited since.".into(),
        Some(Difference::Unreadable(error)) => return format!("It cannot be compared: {error}"),
        Some(Difference::Content) => "its content differs",
        Some(Difference::Attributes) => "its owner, group or mode differs",
        Some(Difference::Replaced) => "something else is in its place",
        Some(Difference::Removed) => "it is gone",
        Some(Difference::Recreated) => "it is there again",
    };
    let stat = finding.now.stat.as_ref();
    let time = stat.and_then(|stat| time_of((stat.changed * 1e6) as u64));
    let time = time.map(|time| format!(", last at {time}")).unwrap_or_default();
    let verb = if finding.suspects.is_empty() { "Edited" } else { "Changed" };
    format!("{verb} since{time}: {what}.")
}

fn unmanaged(finding: &Finding, runs: &[Summary]) -> String {
    let absence = if finding.now.stat.is_none() { "Nothing is there. " } else { "" };
    let reason = match runs {
        _ if !finding.touches.is_empty() => {
            "Nothing that a kept run wrote there still stands".into()
        }
        [] => "No run has left a journal on this host".into(),
        [only] => format!("The one kept run, {}, does not name it", only.id),
        [first, ..] => {
            format!("None of the {} kept runs, since {}, names it", runs.len(), first.id)
        }
    };
    format!("{absence}{reason}.")
}

fn suspects(finding: &Finding, runs: &[Summary]) -> Vec<String> {
    let Some((run, _)) = finding.suspects.last() else {
        let mut lines = runs.iter().flat_map(|run| run.parts).flat_map(|part| &part.run.lines);
        let may_be_hidden = finding.touches.is_empty() && lines.any(is_hidden);
        let remark = "  The journal does not name the files of tasks with `no_log`.";
        return Vec::from_iter(may_be_hidden.then(|| remark.into()));
    };
    let mut lines = vec![
        format!("  It last changed during the run {}", run.id),
        format!("    {}", run.in_words()),
        "  in which these tasks changed files that the journal does not name:".into(),
    ];
    let mut own = Vec::from_iter(finding.suspects.iter().filter(|(its, _)| its.id == run.id));
    own.sort_by_key(|(_, line)| !is_hidden(line));
    for (_, line) in own.iter().take(MOST_SUSPECTS) {
        lines.push(format!(
            "    {}{}",
            task(line),
            if is_hidden(line) { ", with `no_log`" } else { "" }
        ));
    }
    if own.len() > MOST_SUSPECTS {
        lines.push(format!("    and {} more", own.len() - MOST_SUSPECTS));
    }
    lines
}

fn is_hidden(line: &Line) -> bool {
    match &line.entry {
        Entry::Omitted { why: text } | Entry::Irreversible { what: text } => {
            text.contains("no_log")
        }
        _ => false,
    }
}

fn change(touch: &Touch, path: &str) -> [String; 3] {
    let time = time_of(touch.line.at).unwrap_or_default();
    let other = if touch.path == path { String::new() } else { format!(" ({})", touch.path) };
    let undone = if touch.is_undone { ", since undone" } else { "" };
    [
        format!("  {time}  {}{other} in the run {}{undone}", action(touch), touch.run.id),
        format!("    {}", task(touch.line)),
        format!("    {}", touch.run.in_words()),
    ]
}

fn task(line: &Line) -> String {
    match &*line.source {
        "" => format!("task: {}", line.task),
        source => format!("task: {}  ({source})", line.task),
    }
}
