//! Commits that only the clone has, and that an update would leave on no branch.

use super::update::Update;
use crate::prelude::*;

const PREFIX: &str = "converge-kept-";
const SHORT_ID: usize = 12;

impl Update<'_> {
    /// Comes after the fetch, since the origin may have got them by another way, and before
    /// `revision` is checked out.
    pub(super) async fn keep_local_commits(&self, revision: &str) -> Result<()> {
        let Self { wanted, state, target, .. } = self;
        if wanted.force || !state.is_clone {
            return Ok(());
        }
        let tips: Vec<_> = match wanted.bare {
            // Without the history between them, every earlier head would look local.
            true if wanted.depth.is_some() => Vec::new(),
            true => state.differing_heads().cloned().collect(),
            false => {
                let reset = target.branch.iter().map(|name| format!("refs/heads/{name}"));
                reset.chain(["HEAD".into()]).collect()
            }
        };
        for tip in tips {
            let Some(id) = self.stranded(&tip, revision).await? else { continue };
            let branch = format!("{PREFIX}{id:.SHORT_ID$}");
            let keep = self.inside(["branch", &branch, &id]);
            self.require(keep, Some("Failed to keep the local commits")).await?;
            self.task.warn(format!(
                "{} had commits that `{}` lacks; they are on the branch `{branch}` now",
                wanted.folder(),
                wanted.version
            ));
        }
        Ok(())
    }

    /// The tip's commit, if nothing will lead to it, and it has not come from an origin.
    async fn stranded(&self, tip: &str, revision: &str) -> Result<Option<String>> {
        let reset = self.target.branch.as_ref().filter(|_| !self.wanted.bare);
        let fetched: String = self.state.fetched_commits().map(|id| format!("^{id}\n")).collect();
        let list = self
            .inside(["rev-list", "--max-count=1", "--ignore-missing", "--stdin", tip, "--not"])
            .args(reset.map(|name| format!("--exclude={name}")))
            .args(["--branches", "--remotes", "--tags", revision, "--"])
            .stdin(fetched);
        let listed = self.require(list, Some("Failed to look for local commits")).await?;
        Ok(listed.stdout_text().lines().next().map(String::from))
    }
}
