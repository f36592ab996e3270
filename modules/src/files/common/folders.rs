//! Folders that are made on the way to a path.

use converge_host::read::{Attempt, StatOf};
use converge_host::write::{FileAction, FileChange};

use super::attributes::Wanted;
use super::paths;
use crate::prelude::*;

/// The folder and those above it that do not exist, outermost first.
pub async fn missing(task: &Task, folder: &str) -> Result<Vec<String>> {
    let lineage = paths::lineage(folder);
    let stats =
        task.host.read(Vec::from_iter(lineage.iter().map(|p| Attempt(StatOf::target(*p))))).await?;
    let mut missing = Vec::new();
    for (path, stat) in lineage.into_iter().zip(stats).rev() {
        match stat? {
            Some(stat) if stat.is_directory() => break,
            Some(_) => {
                return Err(Failure::new(format!("`{path}` exists, but is not a directory")));
            }
            None if [".", ".."].contains(&paths::name(path)) => {}
            None => missing.insert(0, path.to_owned()),
        }
    }
    Ok(missing)
}

/// Plans one folder, in a parent that exists or is planned.
pub fn make(plan: &mut Plan, path: &str, wanted: &Wanted) -> Result<()> {
    let action = FileAction::MakeDirectory(wanted.for_new_folder()?);
    plan.change_file(FileChange { path: path.into(), before: None, action });
    Ok(())
}
