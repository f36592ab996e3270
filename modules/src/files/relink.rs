//! A link that was decided on elsewhere.

use converge_host::HostError;
use converge_host::read::Inspect;
use converge_host::write::{FileAction, FileChange};

use super::common::FileAttributes;
use crate::prelude::*;

/// Makes a symbolic link, which may lead nowhere, provided that nothing but a link is in its place.
/// Salt's states call it. If something else is, the task fails with `stale: true`.
#[derive(Params)]
#[module(name = "converge.files.converge_relink", returns("stale"))]
#[module(domain = &domains::FILES)]
pub struct Relink {
    /// The link.
    path: HostPath,
    /// What it leads to.
    target: String,
    /// The link's owner.
    owner: Option<String>,
    /// The link's group.
    group: Option<String>,
}

impl Module for Relink {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let Self { path, target, owner, group } = self;
        let found = task.host.read(Inspect(path.to_string())).await?;
        let mut plan = Plan::new(Outcome::default());
        if found.stat.is_some() && found.link.is_none() {
            let stale = Failure::from(HostError::Stale(path.to_string()));
            plan.lacks(stale.for_good().with("stale", true));
        }
        let owners = FileAttributes { owner, group, ..FileAttributes::default() };
        let wanted = owners.resolve(task, &mut plan, &[]).await?;
        let previous_target = found.link.map(|link| link.text);
        if previous_target.as_ref() != Some(&target) {
            let action = FileAction::Symlink { target, previous_target };
            plan.change_file(FileChange::new(path.to_string(), found.stat, action));
            wanted.dress_new_link(&mut plan, &path)?;
        } else if let Some(stat) = &found.stat {
            wanted.adjust(&mut plan, &path, stat, &Default::default())?;
        }
        Ok(plan)
    }
}
