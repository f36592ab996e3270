use std::collections::BTreeSet;

use converge_host::journal::{After, Entry, Origin};
use converge_host::read::Inspected;

use super::edits::{self, Difference, Expected, LogTimes};
use super::parts::{self, Journals};
use super::reboot::PendingReboot;
use super::summary::Summary;
use crate::prelude::*;

/// A reboot or a cleaner empties these.
const FLEETING: [&str; 4] = ["/tmp/", "/var/tmp/", "/run/", "/dev/"];
const KERNELS: [&str; 2] = ["/proc/", "/sys/"];
const EMPTY_SHA256: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/// Says what was last applied to the host, and what has happened since. `converge status` calls it.
#[derive(Params)]
#[module(
    name = "converge.journal.converge_status",
    returns("applied", "edited", "pending_handlers", "reboot", "unreadable"),
    on_router = OnRouter::Itself
)]
pub struct Status {}

impl Module for Status {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (journals, reboot) = Journals::read_logs(task, PendingReboot).await?;
        let runs = Summary::all(&journals);
        let unreadable = journals.unreadable.iter();
        let unreadable = unreadable.map(|(user, error)| map! { "user" => user, "error" => error });
        let values = map! {
            "applied" => runs.iter().rfind(|run| run.is_application()).map(describe),
            "pending_handlers" => pending_handlers(&runs).into_iter().collect::<Value>(),
            "edited" => edited(&runs).await?,
            "reboot" => reboot,
            "unreadable" => unreadable.collect::<Value>(),
        };
        Ok(Outcome { is_message: true, ..Outcome::new(values) }.into())
    }
}

fn describe(run: &Summary) -> Map {
    let mut about = run.to_map();
    if run.is_undone() {
        about.set("result", "undone");
    }
    about
}

fn pending_handlers<'a>(runs: &[Summary<'a>]) -> BTreeSet<&'a String> {
    let mut pending = BTreeSet::<&String>::new();
    for run in runs.iter().filter(|run| !run.is_undone()) {
        // A run that was cut off has not listed them. Salt's states notify whether or not one watches.
        let is_unlisted = run.end.is_none() && !run.start.command.starts_with("salt ");
        for (_, line) in parts::merged(run.parts) {
            match &line.entry {
                Entry::Finished(end) => {
                    pending.retain(|name| !end.answered.contains(name));
                    pending.extend(&end.pending);
                }
                Entry::Handler { answers, .. } if is_unlisted => {
                    pending.retain(|name| !answers.contains(name));
                }
                _ if is_unlisted => pending.extend(&line.notifies),
                _ => {}
            }
        }
    }
    pending
}

/// One request for each account, and a second only if a path has been touched since its run.
async fn edited(runs: &[Summary<'_>]) -> Result<Vec<Map>> {
    let touches = edits::touches(runs);
    let mut expected = edits::expectations(&touches);
    expected.retain(|path, _| !KERNELS.iter().any(|start| path.starts_with(start)));
    let (mut times, mut looks) = (LogTimes::default(), Vec::new());
    for (user, parts) in edits::by_user(runs).into_iter().filter(|_| !expected.is_empty()) {
        let own = Vec::from_iter(expected.values().filter(|it| it.last.part.user == user));
        let host = &parts[0].host;
        let found = times.read_with(host, &parts, own.iter().map(|it| it.path())).await?;
        looks.push((host, own.into_iter().zip(found)));
    }
    let mut edited = Vec::new();
    for (host, found) in looks {
        let mut touched = Vec::new();
        for (expected, now) in found {
            match now {
                Ok(now) if is_untouched(expected, &now, &times) => {}
                Ok(now) => touched.push((expected, now)),
                Err(error) => edited.push((expected, Difference::Unreadable(error.to_string()))),
            }
        }
        let details = Vec::from_iter(touched.iter().map(|(expected, now)| expected.details(now)));
        for ((expected, now), details) in touched.iter().zip(host.read(details).await?) {
            let difference = match details {
                Ok((checksum, folder)) => {
                    let (checksum, folder) = (checksum.flatten(), folder.as_ref());
                    let is_by_a_run = edits::time_of_change(now, folder).is_some_and(|time| {
                        !times.suspects(runs, expected.last.line.at, time).is_empty()
                    });
                    expected.compare(now, checksum.as_ref(), folder).filter(|_| !is_by_a_run)
                }
                Err(error) => Some(Difference::Unreadable(error.to_string())),
            };
            edited.extend(difference.map(|difference| (*expected, difference)));
        }
    }
    edited.retain(|(expected, difference)| !is_usual(expected, difference));
    edited.sort_by_key(|(expected, _)| expected.path());
    let describe = |(expected, difference): (&Expected, Difference)| {
        map! { "path" => expected.path(), "change" => difference.word(), "run" => expected.last.run.id }
    };
    Ok(edited.into_iter().map(describe).collect())
}

/// Any change to a file moves its status time on, so most need not be read. Nor must a folder or link.
fn is_untouched(expected: &Expected, now: &Inspected, times: &LogTimes) -> bool {
    let Some(stat) = &now.stat else { return *expected.after() == After::Absent };
    let first = expected.written.unwrap_or(expected.last);
    times.end_after(first.part, first.line).is_some_and(|end| stat.changed < end)
        || !stat.is_file() && expected.compare(now, None, None).is_none()
}

/// Logs that were made empty fill up, and backups and scratch files are cleared away.
fn is_usual(expected: &Expected, difference: &Difference) -> bool {
    let path = expected.path();
    match (difference, expected.after()) {
        (Difference::Content, After::File { sha256, .. }) => {
            sha256.as_deref() == Some(EMPTY_SHA256)
        }
        (Difference::Removed, After::File { origin: Some(Origin::Copy(_)), .. })
            if path.ends_with('~') =>
        {
            true
        }
        (Difference::Removed, _) => FLEETING.iter().any(|start| path.starts_with(start)),
        _ => false,
    }
}
