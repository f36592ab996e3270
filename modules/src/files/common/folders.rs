//! Folders that are made on the way to a path.

use converge_host::read::{Access, Attempt, StatOf};
use converge_host::write::{FileAction, FileChange};

use super::attributes::Wanted;
use super::paths;
use crate::prelude::*;

/// The folder and those above it that could be made, outermost first.
pub fn on_the_way(folder: &str) -> impl Iterator<Item = &str> {
    paths::lineage(folder).into_iter().filter(|path| ![".", ".."].contains(&paths::name(path)))
}

/// The query whether a folder can be entered, and so exists. It costs no process.
pub fn entering(folder: &str) -> Access {
    Access(format!("{folder}/."))
}

/// The folder and those above it that do not exist, outermost first.
pub async fn missing(task: &Task, folder: &str) -> Result<Vec<String>> {
    let lineage: Vec<_> = on_the_way(folder).collect();
    let stats: Vec<_> = lineage.iter().map(|path| Attempt(StatOf::target(*path))).collect();
    let (access, stats) = task.host.read((entering(folder), stats)).await?;
    if !folder.is_empty() && access.executable {
        return Ok(Vec::new());
    }
    let mut missing = Vec::new();
    for (path, stat) in lineage.into_iter().zip(stats).rev() {
        match stat? {
            Some(stat) if stat.is_directory() => break,
            Some(_) => return Err(in_the_way(path)),
            None => missing.insert(0, path.to_owned()),
        }
    }
    Ok(missing)
}

pub fn in_the_way(path: &str) -> Failure {
    Failure::new(format!("{path} exists, but is not a directory"))
}

/// Plans one folder, in a parent that exists or is planned.
pub fn make(plan: &mut Plan, path: &str, wanted: &Wanted) -> Result<()> {
    let action = FileAction::MakeDirectory(wanted.for_new_folder()?);
    plan.change_file(FileChange::new(path.into(), None, action));
    Ok(())
}
