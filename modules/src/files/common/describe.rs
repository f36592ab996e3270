//! The values by which a result describes a path: `owner`, `mode`, `size` and so on.

use converge_host::read::{Stat, StatOf};

use crate::prelude::*;

/// Adds the path as it is now to the prediction, and as it ends up to the final result.
/// Call this after the plan's last change to the path.
pub fn path(plan: &mut Plan, path: &str, now: Option<&Stat>) {
    plan.predicted.values.extend(now.map(values).unwrap_or_default());
    if plan.predicted.changed {
        let path = path.to_owned();
        plan.report(|host, mut outcome| async move {
            let stat = host.read_after_change(StatOf::path(&path)).await?;
            outcome.values.extend(stat.as_ref().map(values).unwrap_or_default());
            Ok(outcome)
        });
    }
}

/// Adds a value to the final result only, such as the name of a backup.
pub fn once_applied(plan: &mut Plan, key: &'static str, value: Option<impl Into<Value>>) {
    if let Some(value) = value.map(Into::into) {
        plan.amend(move |outcome| outcome.with(key, value));
    }
}

/// A failure that names a path under `key`, and describes it.
pub fn failed(mut failure: Failure, key: &str, path: &str, now: Option<&Stat>) -> Failure {
    failure.values.extend(now.map(values).unwrap_or_default());
    failure.with(key, path)
}

pub fn values(stat: &Stat) -> Map {
    map! {
        "uid" => stat.uid,
        "gid" => stat.gid,
        "owner" => stat.owner.clone().unwrap_or(stat.uid.to_string()),
        "group" => stat.group.clone().unwrap_or(stat.gid.to_string()),
        "mode" => octal(stat.mode),
        "state" => state(stat),
        "size" => stat.size,
    }
}

pub fn octal(mode: u32) -> String {
    format!("0{mode:03o}")
}

/// The kind of a path, by the names that the `file` module's `state` has.
pub fn state(stat: &Stat) -> &'static str {
    match stat {
        _ if stat.is_link() => "link",
        _ if stat.is_directory() => "directory",
        _ if stat.links > 1 => "hard",
        _ => "file",
    }
}
