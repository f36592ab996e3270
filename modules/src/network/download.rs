//! Getting a URL as the host would, for any module.
//!
//! ```text
//! let key = download(&task.host, url, HttpOptions::default()).await?.bytes()?;
//! let archive = download(&host, url, HttpOptions::default().validate_certs(false)).await?;
//! archive.write(&found, task, &mut plan).await?;
//! ```

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use converge_host::Reader;
use converge_host::read::Algorithm;
use converge_host::write::Source;
use tempfile::NamedTempFile;

use super::checksum;
use super::http::{Client, HttpOptions, Request};
use crate::files::{Changes, FileContent, Found};
use crate::prelude::*;

/// Larger content stays on the controller's disk.
const MEMORY_LIMIT: u64 = 1024 * 1024;

/// Content in a private file on the controller, which goes when the last clone does.
#[derive(Clone)]
pub struct Download(pub(super) Arc<NamedTempFile>);

pub fn is_url(text: &str) -> bool {
    text.split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|b| b.is_ascii_alphabetic()))
}

/// Follows redirects, and fails unless the answer is a success. It changes nothing on the host.
pub async fn download(host: &Reader, url: &str, options: HttpOptions) -> Result<Download> {
    let failure = |why: &str| Failure::new(format!("Failed to download {url}: {why}"));
    match Client::new(host, &options).send(Request::get(url)).await? {
        Ok(response) if response.is_success() => Ok(response.body),
        Ok(response) => Err(failure(&response.message())),
        Err(problem) => Err(failure(&problem)),
    }
}

impl Download {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes).map_err(storage_failure)?;
        Ok(bytes)
    }

    /// In hexadecimal.
    pub async fn digest(&self, algorithm: Algorithm) -> Result<String> {
        let file = self.open()?;
        let hashing = tokio::task::spawn_blocking(move || checksum::of(file, algorithm));
        hashing.await.map_err(io::Error::other).flatten().map_err(storage_failure)
    }

    /// It may point to the file on the controller, so keep `self` until it has been written.
    pub async fn content(&self) -> Result<FileContent> {
        if self.0.as_file().metadata().map_err(storage_failure)?.len() <= MEMORY_LIMIT {
            return Ok(FileContent::bytes(self.bytes()?));
        }
        let source = Source::Controller(self.0.path().to_owned());
        Ok(FileContent { source, sha256: self.digest(Algorithm::Sha256).await? })
    }

    /// Plans that a file has this content, which the plan then keeps.
    pub async fn write(self, file: &Found, task: &Task, plan: &mut Plan) -> Result<Changes> {
        let changes = file.write(task, plan, self.content().await?).await?;
        plan.perform([], |_, outcome| async move {
            drop(self);
            Ok(outcome)
        });
        Ok(changes)
    }

    fn open(&self) -> Result<File> {
        self.0.reopen().map_err(storage_failure)
    }
}

pub(super) fn storage_failure(error: io::Error) -> Failure {
    Failure::new(format!("cannot keep the download in the controller's `TMPDIR`: {error}"))
}
