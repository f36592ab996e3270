//! The write of an edit that was worked out elsewhere.

use super::common::{FileContent, ManagedFile};
use crate::prelude::*;

/// Gives a file new content, or removes it, provided that it still holds what the edit started from.
/// Salt's states call it. If it does not, the task fails with `stale: true`.
#[derive(Params)]
#[module(name = "converge.files.converge_rewrite", returns("stale"))]
#[module(domain = &domains::FILES)]
pub struct Rewrite {
    /// The file. A link is followed.
    path: HostPath,
    /// The SHA-256 of the old content. A missing file counts as empty.
    sha256: String,
    /// The new content. Without it the file is removed.
    content: Option<Value>,
}

impl Module for Rewrite {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let found = task.host.read(ManagedFile::new(&*self.path).read()).await?;
        let mut plan = Plan::new(Outcome::default());
        if FileContent::bytes(found.bytes().unwrap_or_default()).sha256 != self.sha256 {
            let stale = Failure::from(converge_host::HostError::Stale(self.path.0));
            plan.lacks(stale.for_good().with("stale", true));
        }
        match &self.content {
            Some(content) => _ = found.write(task, &mut plan, FileContent::of(content)).await?,
            None => _ = found.remove(&mut plan),
        }
        Ok(plan)
    }
}
