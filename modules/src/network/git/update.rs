//! Cloning, fetching and checking out.

use converge_host::{Command, Output, Writer};

use super::Git;
use super::state::{State, Target};
use crate::prelude::*;

pub struct Update<'a> {
    pub wanted: &'a Git,
    pub state: &'a State,
    pub target: &'a Target,
    pub git: Command,
    pub host: Writer,
    pub task: Task,
}

impl Update<'_> {
    pub async fn run(&self, mut outcome: Outcome) -> Result<Outcome> {
        let Self { wanted, state, .. } = self;
        if !state.is_clone {
            self.require(self.cloning(), None).await?;
        } else if !state.has_url(&wanted.repo) {
            let verb = if state.url.is_empty() { "add" } else { "set-url" };
            self.require(self.inside(["remote", verb, &wanted.remote, &wanted.repo]), None).await?;
        }
        if state.is_clone || wanted.refspec.is_some() {
            self.require(self.fetching(), Some("Failed to download remote objects and refs"))
                .await?;
        }
        if state.is_clone && !wanted.bare && !state.has_url(&wanted.repo) {
            // The old origin's default branch may be gone. A narrow clone may lack the new one.
            self.host.run(self.inside(["remote", "set-head", &wanted.remote, "--auto"])).await?;
        }
        let revision = match &self.target.branch {
            Some(branch) if !wanted.bare => format!("refs/remotes/{}/{branch}", wanted.remote),
            None if wanted.version == "HEAD" => self.target.commit.clone().unwrap_or("HEAD".into()),
            _ => wanted.version.clone(),
        };
        self.keep_local_commits(&revision).await?;
        if wanted.verify_commit {
            self.verify(&revision).await?;
        }
        if !wanted.bare {
            self.check_out(&revision).await?;
        }
        if !wanted.bare && wanted.recursive && self.update_submodules().await? && state.is_clone {
            outcome = outcome.changed(true).with("submodules_changed", true);
        }
        let head = format!("{}^{{commit}}", if wanted.bare { &revision } else { "HEAD" });
        let after = self.require(self.inside(["rev-parse", "--verify", &head]), None).await?;
        let after = after.stdout_text().trim().to_owned();
        // A commit that only fetching could name may turn out to be the one that was there.
        let is_same =
            state.head.as_ref() == Some(&after) && !state.is_dirty && state.has_url(&wanted.repo);
        let is_moved =
            outcome.values.contains_key("git_dir_now") || outcome.values.flag("submodules_changed");
        Ok(outcome.changed(!is_same || is_moved).with("after", after))
    }

    pub(super) fn inside<const N: usize>(&self, words: [&str; N]) -> Command {
        self.git.clone().args(words).directory(self.wanted.folder())
    }

    pub(super) async fn require(&self, command: Command, message: Option<&str>) -> Result<Output> {
        let output = self.host.run(command).await?;
        if output.succeeded() {
            return Ok(output);
        }
        let message =
            message.map_or(output.complaint(), |text| format!("{text}: {}", output.complaint()));
        Err(Failure::new(message).with_output(&output))
    }

    /// The branch or tag, if the history can be limited to it.
    fn name(&self) -> Option<&str> {
        self.target.branch.as_deref().or(self.target.is_tag.then_some(&self.wanted.version))
    }

    fn depth(&self) -> Option<u32> {
        self.wanted.depth.filter(|_| self.name().is_some() || self.wanted.refspec.is_some())
    }

    fn cloning(&self) -> Command {
        let wanted = self.wanted;
        let is_narrow = self.depth().is_some() || wanted.single_branch;
        (self.git.clone().arg("clone"))
            .flag("--bare", wanted.bare)
            .flag("--no-checkout", wanted.verify_commit && !wanted.bare)
            .option("--origin", Some(&wanted.remote).filter(|_| !wanted.bare))
            .option("--depth", self.depth())
            .flag("--single-branch", wanted.single_branch)
            .option("--branch", self.name().filter(|_| is_narrow))
            .option("--reference", wanted.reference.as_ref())
            .option("--separate-git-dir", wanted.separate_git_dir.as_ref())
            .args(["--", &wanted.repo, wanted.folder()])
    }

    fn fetching(&self) -> Command {
        let wanted = self.wanted;
        let heads = if wanted.bare {
            "refs/heads".into()
        } else {
            format!("refs/remotes/{}", wanted.remote)
        };
        let branch = |name: &str| format!("+refs/heads/{name}:{heads}/{name}");
        let narrow = self.name().filter(|_| self.depth().is_some() || wanted.single_branch);
        let refspec = match narrow {
            Some(name) if self.target.is_tag => Some(format!("+refs/tags/{name}:refs/tags/{name}")),
            Some(name) => Some(branch(name)),
            None => self.depth().is_none().then(|| branch("*")),
        };
        self.inside(["fetch"])
            .option("--depth", self.depth())
            .flag("--tags", narrow.is_none() && self.depth().is_none())
            .flag("--force", wanted.force || wanted.bare)
            .arg(&wanted.remote)
            // `FETCH_HEAD` means the first.
            .args(wanted.refspec.clone().into_iter().chain(refspec))
    }

    async fn check_out(&self, revision: &str) -> Result<()> {
        let failed = format!("Failed to checkout {}", self.wanted.version);
        // Without `--force` git refuses to overwrite a file that it does not track.
        let checkout = self
            .inside(["checkout"])
            .flag("--force", self.wanted.force || !self.state.is_clone)
            .option("-B", self.target.branch.as_ref())
            .args([revision, "--"]);
        self.require(checkout, Some(&failed)).await.map(drop)
    }

    /// Whether any moved.
    async fn update_submodules(&self) -> Result<bool> {
        let listing = self.inside(["submodule", "status", "--recursive"]);
        let before = self.require(listing.clone(), None).await?.stdout;
        if before.is_empty() {
            return Ok(false);
        }
        self.require(self.inside(["submodule", "sync", "--recursive"]), None).await?;
        let update = self
            .inside(["submodule", "update", "--init", "--recursive"])
            .flag("--remote", self.wanted.track_submodules)
            .flag("--force", self.wanted.force);
        self.require(update, Some("Failed to init/update submodules")).await?;
        Ok(self.require(listing, None).await?.stdout != before)
    }

    /// Before the checkout, so that nothing unsigned reaches the work tree.
    async fn verify(&self, revision: &str) -> Result<()> {
        let kind = self.require(self.inside(["cat-file", "-t", revision]), None).await?;
        let verb = if kind.stdout.starts_with(b"tag") { "verify-tag" } else { "verify-commit" };
        let failed =
            format!("Failed to verify GPG signature of commit/tag \"{}\"", self.wanted.version);
        let output = self.require(self.inside([verb, "--raw", revision]), Some(&failed)).await?;
        let status = output.stderr_text();
        let signature = status.lines().find_map(|line| line.strip_prefix("[GNUPG:] VALIDSIG "));
        let primary_key =
            signature.and_then(|fields| fields.split(' ').next_back()).unwrap_or_default();
        let allowed = &self.wanted.gpg_allowlist;
        if allowed.is_empty() || allowed.iter().any(|key| key.eq_ignore_ascii_case(primary_key)) {
            return Ok(());
        }
        Err(Failure::new(format!(
            "The gpg_allowlist does not include the public key \"{primary_key}\" for this commit"
        )))
    }
}
