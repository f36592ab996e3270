//! Getting a URL as the host would, for any module.
//!
//! ```text
//! let key = download(&task.host, url, HttpOptions::default()).await?.bytes()?;
//! let archive = download(&host, url, HttpOptions::default().validate_certs(false)).await?;
//! archive.write(found, task, &mut plan).await?;
//! ```

use std::io::{self, Read, Write};
use std::sync::Arc;

use converge_host::Reader;
use converge_host::read::Algorithm;
use converge_host::write::Source;
use tempfile::NamedTempFile;

use super::http::{Client, HttpOptions, Request};
use crate::files::{Changes, FileContent, Found, describe};
use crate::prelude::*;

/// Larger content goes to the controller's disk. Smaller, such as an API's secrets, never does.
const MEMORY_LIMIT: usize = 1024 * 1024;

/// Content on the controller, which goes when the last clone does.
#[derive(Clone)]
pub struct Download(pub(super) Arc<Storage>);

pub(super) enum Storage {
    Memory(Vec<u8>),
    File(NamedTempFile),
}

impl Write for Storage {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Memory(held) if held.len() + bytes.len() <= MEMORY_LIMIT => held.write(bytes),
            Self::Memory(held) => {
                let mut file = NamedTempFile::with_prefix("converge-")?;
                file.write_all(held)?;
                *self = Self::File(file);
                self.write(bytes)
            }
            Self::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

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
        let mut file = self.open()?;
        let hashing =
            tokio::task::spawn_blocking(move || converge_host::digest(algorithm, &mut file));
        hashing.await.map_err(io::Error::other).flatten().map_err(storage_failure)
    }

    /// It may point to the file on the controller, so keep `self` until it has been written.
    pub async fn content(&self) -> Result<FileContent> {
        let Storage::File(file) = &*self.0 else { return Ok(FileContent::bytes(self.bytes()?)) };
        let source = Source::Controller(file.path().to_owned());
        Ok(FileContent { source, sha256: self.digest(Algorithm::Sha256).await? })
    }

    /// Plans that a file has this content, which the plan then keeps, and describes it in the result.
    /// A link to other content is replaced: its target may be the last release.
    pub async fn write(self, file: Found, task: &Task, plan: &mut Plan) -> Result<Changes> {
        let content = self.content().await?;
        let file = if file.holds(&content) { file } else { file.in_place_of_link() };
        let changes = file.write(task, plan, content).await?;
        plan.perform([], |_, outcome| async move {
            drop(self);
            Ok(outcome)
        });
        describe::path(plan, file.path(), file.stat());
        Ok(changes)
    }

    fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match &*self.0 {
            Storage::Memory(bytes) => Box::new(io::Cursor::new(bytes.clone())),
            Storage::File(file) => Box::new(file.reopen().map_err(storage_failure)?),
        })
    }
}

pub(super) fn storage_failure(error: io::Error) -> Failure {
    Failure::new(format!("cannot keep the download in the controller's `TMPDIR`: {error}"))
}
