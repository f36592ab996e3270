//! Archives that must first get to the host, from the controller or from a URL.

use std::path::Path;

use converge_host::Reader;
use converge_host::read::Inspect;
use converge_host::write::{Attributes, FileAction, FileChange, Source, Write};

use super::unpacker::skipped_in_check_mode;
use super::{Unarchive, Unpacker};
use crate::files::common::{local, paths};
use crate::files::tempfile::temporary_folder;
use crate::network::{Download, HttpOptions, download, masked};
use crate::prelude::*;

/// `verify` sends an archive of up to this size with its read, and so holds it in memory for each host.
const LARGEST_VERIFIED: u64 = 64 << 20;

impl Unpacker {
    /// A small archive is compared as part of a read; a large one only once it has been sent.
    pub(super) async fn plan_upload(self, source: Source) -> Result<Plan> {
        let guess = self.compare(&source).await?;
        if guess.effects().is_empty() {
            return Ok(guess);
        }
        Plan::guessed(Ok(guess), Outcome::default(), [], self.unpack_copy(source).await?)
    }

    pub(super) async fn plan_download(self) -> Result<Plan> {
        if self.task.verifies() {
            let downloaded = self.download(&self.task.host).await?;
            return self.compare(&downloaded.content().await?.source).await;
        }
        let guess = self.blind_guess().await?;
        let fetch = Step::deferred(|host, outcome| async move {
            let downloaded = self.download(&host).await?;
            let source = downloaded.content().await?.source;
            let mut plan = Plan::new(outcome).with(self.unpack_copy(source).await?);
            downloaded.outlive(&mut plan);
            Ok(plan)
        });
        Plan::guessed(Ok(guess), Outcome::default(), [], fetch)
    }

    async fn download(&self, host: &Reader) -> Result<Download> {
        let options = HttpOptions::default().validate_certs(self.params.validate_certs);
        download(host, &self.params.src, options).await
    }

    /// Plans for an archive that is not on the host yet.
    async fn compare(&self, source: &Source) -> Result<Plan> {
        let fits = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_VERIFIED);
        let bytes = match source {
            Source::Bytes(bytes) => bytes.to_vec(),
            Source::Controller(path) if self.task.verifies() && fits(path) => {
                local::blocking(path, |path| std::fs::read(path)).await?
            }
            _ => return self.blind_guess().await,
        };
        self.plan(&masked(&self.params.src), Some(bytes)).await
    }

    async fn blind_guess(&self) -> Result<Plan> {
        let Unarchive { src, dest, .. } = &*self.params;
        self.require_folder(self.task.host.read(Inspect(dest.to_string())).await?.followed())?;
        let mut plan = Plan::new(Outcome::new(map! { "dest" => &**dest }));
        plan.guess_change(&self.task);
        let effect = Effect::unknown(format!(
            "unpacks {} into {dest}, if that differs from it",
            masked(src)
        ));
        plan.add([effect], Vec::new());
        Ok(if src.ends_with(".zip") { plan } else { skipped_in_check_mode(plan, &self.task) })
    }

    /// Sends the archive to the host, unpacks it if need be, and removes it again.
    async fn unpack_copy(self, source: Source) -> Result<Step> {
        let name = format!(".converge-{}", converge_host::random_token()?);
        let path = paths::join(&temporary_folder(&self.task).await?, &name);
        let attributes = Attributes { mode: Some(0o600), ..Attributes::default() };
        let write = FileAction::Write(Box::new(Write { attributes, ..Write::new(source) }));
        let [upload, removal] = [write, FileAction::Remove]
            .map(|action| Step::Files(vec![FileChange::new(path.clone(), None, action)]));
        let unpack = Step::deferred(|_, _| async move {
            let mut plan = self.plan(&path, None).await?;
            plan.amend(move |outcome| outcome.with("src", masked(&self.params.src)));
            Ok(plan)
        });
        Ok(vec![upload, unpack.with_cleanup(removal)].into())
    }
}
