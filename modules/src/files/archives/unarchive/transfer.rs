//! Archives that must first get to the host, from the controller or from a URL.

use converge_host::Writer;
use converge_host::read::Inspect;
use converge_host::write::{Attributes, FileAction, FileChange, Source, Write};

use super::unpacker::skipped_in_check_mode;
use super::{Unarchive, Unpacker};
use crate::files::archives::{remove, scratch_path};
use crate::files::tempfile::temporary_folder;
use crate::network::{HttpOptions, download};
use crate::prelude::*;

impl Unpacker {
    /// A small archive is compared as part of a read; a large one only once it has been sent.
    pub(super) async fn plan_upload(self, source: Source) -> Result<Plan> {
        let guess = match &source {
            Source::Bytes(bytes) => self.plan(&self.params.src, Some(bytes.to_vec())).await?,
            _ => self.blind_guess().await?,
        };
        if guess.effects().is_empty() {
            return Ok(guess);
        }
        Plan::replanned(Ok(guess), Outcome::default(), [], move |host| async move {
            Ok(self.unpack_copy(&host, source).await?.into())
        })
    }

    pub(super) async fn plan_download(self) -> Result<Plan> {
        Plan::replanned(
            Ok(self.blind_guess().await?),
            Outcome::default(),
            [],
            move |host| async move {
                let options = HttpOptions::default().validate_certs(self.params.validate_certs);
                let downloaded = download(&host, &self.params.src, options).await?;
                let source = downloaded.content().await?.source;
                Ok(self.unpack_copy(&host, source).await?.into())
            },
        )
    }

    async fn blind_guess(&self) -> Result<Plan> {
        let Unarchive { src, dest, .. } = &*self.params;
        self.require_folder(self.task.host.read(Inspect(dest.to_string())).await?.followed())?;
        let mut plan = Plan::new(Outcome::new(map! { "dest" => &**dest }).changed(true));
        let effect = Effect::unknown(format!("unpacks {src} into {dest}, if that differs from it"));
        plan.perform([effect], |_, outcome| async { Ok(outcome) });
        Ok(if src.ends_with(".zip") { plan } else { skipped_in_check_mode(plan) })
    }

    /// Sends the archive to the host, unpacks it if need be, and removes it again.
    async fn unpack_copy(&self, host: &Writer, source: Source) -> Result<Outcome> {
        let path = scratch_path(&temporary_folder(&self.task).await?)?;
        let attributes = Attributes { mode: Some(0o600), ..Attributes::default() };
        let action = FileAction::Write(Box::new(Write { attributes, ..Write::new(source) }));
        host.change_files(&[FileChange { path: path.clone(), before: None, action }]).await?;
        let outcome = async { self.plan(&path, None).await?.apply(host).await }.await;
        remove(host, &path).await?;
        Ok(outcome?.with("src", &self.params.src))
    }
}
