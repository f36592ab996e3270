//! What a pull's flags mean, and which of them are refused.

use std::path::Path;
use std::time::Duration;

use converge_lang::{Result, secrets, source};
use converge_project::{git, paths};

use super::{PullJob, digest, short};
use crate::usage;

const USUAL_PATIENCE: u32 = 600;

impl PullJob {
    pub(crate) fn check(&self) -> Result<()> {
        if let Some(password) = self.password() {
            secrets::hide(password);
        }
        if !self.is_ansible && self.passed.has("limit") {
            return Err(usage("a pull is always limited to this machine")
                .hint("`--id` says which host of the inventory it is"));
        }
        let is_odd = |name: &&String| {
            name.is_empty() || name.starts_with(['-', '+']) || name.contains([':', '*', '^', ' '])
        };
        match self.reference.iter().find(is_odd) {
            Some(name) => Err(usage(format!("`{name}` is not a branch, a tag or a commit"))),
            None if self.url.is_empty() || self.url.starts_with('-') => {
                Err(usage(format!("`{}` is not the address of a repository", self.url)))
            }
            None => Ok(()),
        }
    }

    /// Refuses what a timer cannot do, or would show to every account.
    pub(crate) fn check_is_unattended(&self) -> Result<()> {
        if self.password().is_some() {
            return Err(usage("every account could read the URL's password in the unit")
                .hint("use SSH with `--private-key`, or a credential helper of Git"));
        }
        if self.passed.values("vault-id").iter().any(|id| id.rsplit('@').next() == Some("prompt")) {
            return Err(usage("nobody would answer the prompt for a vault password"));
        }
        Ok(())
    }

    pub(super) fn is_real(&self) -> bool {
        !self.passed.has("check") && !self.passed.has("list-hosts")
    }

    pub(super) fn has_inline_secrets(&self) -> bool {
        self.password().is_some()
            || self.passed.values("extra-vars").iter().any(|text| !text.starts_with('@'))
    }

    /// Over HTTP, a user name that stands alone is a token.
    fn password(&self) -> Option<&str> {
        let login = git::login_in(&self.url)?;
        login
            .split_once(':')
            .map(|(_, password)| password)
            .or(self.url.starts_with("http").then_some(login))
    }

    /// With the paths that Git is given made absolute, since it runs in the checkout.
    pub(super) fn anchored(&self) -> Result<Self> {
        let mut job = self.clone();
        let anchor =
            |path: &mut String| *path = paths::from_argument(path).to_string_lossy().into_owned();
        job.directory
            .iter_mut()
            .chain(Path::new(&self.url).exists().then_some(&mut job.url))
            .for_each(anchor);
        for file in [&mut job.allowed_signers, &mut job.private_key].into_iter().flatten() {
            anchor(file);
            source::read_bytes(Path::new(file))?;
        }
        job.known_hosts.iter_mut().for_each(anchor);
        Ok(job)
    }

    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs(self.patience.unwrap_or(USUAL_PATIENCE).max(1).into())
    }

    pub(super) fn origin_digest(&self) -> String {
        short(&digest(&[self.url.clone(), self.reference.clone().unwrap_or_default()])).to_owned()
    }
}
