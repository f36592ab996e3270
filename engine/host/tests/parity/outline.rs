//! Answers as text, without what may differ: messages, inodes, and times that nobody has set.

use converge_ops::{Answer, ByteSlice, Command, Entry, Link, Output, Read, Result, Stat};

/// Every time that the test sets is earlier.
const RECENT: f64 = 1e9;

pub fn read(read: &Read) -> String {
    match read {
        Read::Probe { command: probe, .. } => command(probe),
        other => format!("{other:?}"),
    }
}

pub fn command(command: &Command) -> String {
    let stdin = command.stdin.as_ref().map(|input| format!("{} bytes", input.len()).into());
    format!("{:?}", Command { stdin, ..command.clone() })
}

pub fn answer(answer: &Result<Answer>) -> Vec<String> {
    vec![match answer {
        Err(error) => format!("{:?}", error.cause),
        Ok(Answer::Stat(found)) => stat(found),
        Ok(Answer::Link(Some(Link { text, resolved, target }))) => {
            format!("{text:?} {resolved:?} {:?}", target.as_ref().map(stat))
        }
        Ok(Answer::Entries(listing)) => {
            let unreadable = listing.unreadable.iter().map(|(path, _)| unseen(path));
            let mut lines = Vec::from_iter(listing.entries.iter().map(entry).chain(unreadable));
            lines.sort();
            lines.dedup();
            return lines;
        }
        Ok(Answer::Matches(found)) => return found.iter().map(|one| format!("{one:?}")).collect(),
        Ok(Answer::Content(bytes)) => content(bytes),
        Ok(Answer::Time(time)) => format!("recent: {}", *time > RECENT),
        Ok(Answer::Output(printed)) => output(printed),
        Ok(other) => format!("{other:?}"),
    }]
}

/// A shell has the path only from a complaint, in which programs escape odd names as they like.
fn unseen(path: &[u8]) -> String {
    let is_plain = path.iter().all(|byte| byte.is_ascii_lowercase() || b"/-".contains(byte));
    format!("{} unseen", if is_plain { path.to_str_lossy() } else { "an odd name".into() })
}

pub fn entry(entry: &Entry) -> String {
    let mut found = entry.stat.clone();
    // BusyBox's copies keep only whole seconds, and no time of a link. Those of uutils keep a
    // folder's set-id bits when it changes hands.
    if is_copy(entry) {
        found.modified = if found.is_link() { RECENT } else { found.modified.floor() };
        found.mode &= if found.is_directory() { 0o1777 } else { 0o7777 };
    }
    format!("{:?} {}", entry.path, stat(&found))
}

/// Only backups and what the journal holds have digits in their paths.
fn is_copy(entry: &Entry) -> bool {
    entry.path.iter().any(u8::is_ascii_digit)
}

/// Listing a folder may touch its time of access.
fn stat(stat: &Stat) -> String {
    let Stat { kind, mode, uid, gid, owner, group, special_device, .. } = stat;
    let size = (!stat.is_directory()).then_some((stat.size, stat.links));
    let modified = Some(stat.modified).filter(|time| *time < RECENT);
    format!(
        "{kind:?} {mode:o} {uid}:{gid} {owner:?}:{group:?} {special_device:?} {size:?} {modified:?}"
    )
}

pub fn accessed(entry: &Entry) -> Option<f64> {
    Some(entry.stat.accessed).filter(|time| *time < RECENT && !is_copy(entry))
}

pub fn output(output: &Output) -> String {
    match output.start_failure {
        // Shells do not agree on the status of `cd`.
        Some(failure @ converge_ops::StartFailure::Directory) => format!("{failure:?}"),
        Some(failure) => format!("{failure:?} {}", output.status),
        None => {
            format!("{} {} {}", output.status, content(&output.stdout), content(&output.stderr))
        }
    }
}

fn content(bytes: &[u8]) -> String {
    let sum = hex::encode(<sha1::Sha1 as sha1::Digest>::digest(bytes));
    format!("\"{}\" {sum:.8}", bytes[..bytes.len().min(100)].escape_ascii())
}
