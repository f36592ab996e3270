//! The processes that this run was started by. A run among them waits for this one, so this one
//! cannot wait for its locks.

use std::{env, fs};

/// Carries the ancestry into an `async` job, which has left its parents.
pub(crate) const VARIABLE: &str = "CONVERGE_STARTED_BY";
/// A bound, in case numbers are reused while the chain is followed.
const LONGEST_CHAIN: usize = 256;

/// Their numbers, nearest first.
pub(super) fn ancestors() -> Vec<u32> {
    let chain = std::iter::successors(Some(std::os::unix::process::parent_id()), |id| parent(*id));
    let inherited = env::var(VARIABLE).unwrap_or_default();
    let inherited = inherited.split(' ').filter_map(|id| id.parse().ok());
    chain.take(LONGEST_CHAIN).chain(inherited).collect()
}

/// This process and its ancestors, as [`VARIABLE`] takes them.
pub(crate) fn as_words() -> String {
    let ids = [std::process::id()].into_iter().chain(ancestors());
    ids.map(|id| id.to_string()).collect::<Vec<_>>().join(" ")
}

fn parent(id: u32) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
}
