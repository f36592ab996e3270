//! The check that a path is still as a change's plan found it.

use super::{Basis, FileChange};
use crate::command::operand;

/// The exit status of a script that has found otherwise, and so has changed nothing.
pub const STALE: i32 = 75;

/// The step that checks it, and fails with [`STALE`].
pub(super) fn check(change: &FileChange) -> String {
    let path = operand(&change.path);
    let kind = match &change.before {
        None => format!("_cv_expect_nothing {path}"),
        Some(stat) => {
            format!(
                "_cv_expect_stat {path} %f:%u:%g {:x}:{}:{}",
                stat.raw_mode(),
                stat.uid,
                stat.gid
            )
        }
    };
    match (&change.basis, &change.before) {
        (Basis::Content(sha256), _) => format!("{kind} && _cv_expect_content {path} {sha256}"),
        (Basis::Untouched, Some(stat)) if stat.is_directory() => format!("_cv_expect_empty {path}"),
        (Basis::Untouched, Some(stat)) => {
            let (inode, size, seconds) = (stat.inode, stat.size, stat.modified.floor());
            format!("_cv_expect_stat {path} %i:%s:%Y {inode}:{size}:{seconds}")
        }
        _ => kind,
    }
}
