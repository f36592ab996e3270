//! The changes that carry no content: folders, links, removals, attributes and times.

use converge_lang::shell::quote;

use super::staging::Staging;
use super::{Attributes, Basis, FileAction, FileChange, STALE, Time, Writer, basis};
use crate::command::operand;
use crate::{HostError, Login, Result};

/// How many of the first changes carry no content.
pub(super) fn count(changes: &[FileChange]) -> usize {
    changes.iter().take_while(|change| !matches!(change.action, FileAction::Write(_))).count()
}

/// Makes all the changes in one round trip.
pub(super) async fn apply(host: &Writer, changes: &[FileChange]) -> Result<()> {
    let login = host.login().await?;
    let mut script = String::from("( export LC_ALL=C\n");
    for (index, change) in changes.iter().enumerate() {
        script += &format!("{{ {}; }} || _cv_fail $? {index}\n", step(change, &login)?);
    }
    let output = host.script(script + ")").await?;
    if output.succeeded() {
        return Ok(());
    }
    let failed = output.stdout_text().trim().parse().ok().and_then(|i: usize| changes.get(i));
    let path = failed.map_or("a file", |change| &change.path);
    if output.status == STALE {
        return Err(HostError::Stale(path.to_owned()));
    }
    Err(HostError::failed(format!("cannot change `{path}`: {}", output.complaint())))
}

fn step(change: &FileChange, login: &Login) -> Result<String> {
    let path = operand(&change.path);
    Ok(match &change.action {
        // Another host of the run may have made it meanwhile, on a shared file system.
        FileAction::MakeDirectory(attributes) => format!(
            "{{ mkdir {} {path} || [ -d {path} ]; }} && _cv_dress {path} {}",
            attributes.mode.map(|mode| format!("-m {mode:o}")).unwrap_or_default(),
            words(attributes)
        ),
        FileAction::Symlink { target, .. } => {
            link(change, &format!("ln -s -- {}", quote(target)), login)?
        }
        FileAction::HardLink { source } => link(change, &format!("ln {}", operand(source)), login)?,
        FileAction::Remove if change.basis == Basis::Kind => format!("rm -rf {path}"),
        FileAction::Remove => {
            format!("_cv_expect_nothing {path} || {{ {} && rm -rf {path}; }}", basis::check(change))
        }
        FileAction::SetAttributes(attributes) => {
            format!("{}_cv_attributes {path} {}", narrowing(change, attributes), words(attributes))
        }
        // Only this form is open to anyone who may write the file, and not to its owner alone.
        FileAction::SetTimes { accessed: Some(Time::Now), modified: Some(Time::Now) } => {
            format!("touch -c {path}")
        }
        FileAction::SetTimes { accessed, modified } => {
            format!("{} && {}", touch("-a", *accessed, &path), touch("-m", *modified, &path))
        }
        FileAction::Write(_) => return Err(HostError::failed("content cannot be sent in a batch")),
    })
}

/// Takes away what the new mode does not grant, before a new owner or group would get it.
fn narrowing(change: &FileChange, wanted: &Attributes) -> String {
    let changes_hands = wanted.owner.is_some() || wanted.group.is_some();
    match (&change.before, wanted.mode) {
        (Some(old), Some(mode)) if changes_hands && old.mode & !mode != 0 => {
            format!("chmod {:o} {} 2>/dev/null; ", old.mode & mode, operand(&change.path))
        }
        _ => String::new(),
    }
}

/// A link that replaces something is made beside it and renamed, so the path is never missing.
fn link(change: &FileChange, make: &str, login: &Login) -> Result<String> {
    let (path, check) = (operand(&change.path), basis::check(change));
    let Staging { path: staged, sweep } = Staging::beside(&change.path, "tmp", login)?;
    let Some(before) = &change.before else {
        // If another is quicker, it is the second check that fails.
        return Ok(format!("{sweep}; {check} && {make} {path} || {{ {check} && false; }}"));
    };
    let staged = operand(&staged);
    let clear = if before.is_directory() { format!("rmdir {path} && ") } else { String::new() };
    Ok(format!(
        "{sweep}; {check} && {make} {staged} && \
         {{ {clear}_cv_rename {staged} {path} || {{ rm -f {staged}; false; }}; }}"
    ))
}

fn touch(which: &str, time: Option<Time>, path: &str) -> String {
    match time {
        None => ":".to_owned(),
        Some(Time::Now) => format!("touch -c {which} {path}"),
        Some(Time::Epoch(seconds)) => format!("touch -c {which} -d @{seconds} {path}"),
    }
}

/// The last three arguments of `_cv_attributes`.
pub(super) fn words(attributes: &Attributes) -> String {
    let mode = attributes.mode.map(|mode| format!("{mode:o}"));
    let given = [&attributes.owner, &attributes.group, &mode];
    converge_lang::shell::join(given.map(|word| word.as_deref().unwrap_or_default()))
}
