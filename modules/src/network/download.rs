//! Getting a URL as the host would, for any module.
//!
//! ```text
//! let key = download(&task.host, url, HttpOptions::default()).await?.bytes()?;
//! let archive = download(&host, url, HttpOptions::default().validate_certs(false)).await?;
//! archive.write(found, task, &mut plan).await?;
//! ```

use converge_host::Reader;
use converge_host::read::Algorithm;
use converge_host::write::Source;
use converge_http::{Body, Client, HttpOptions, Request, masked};

use crate::files::{Changes, FileContent, Found, describe};
use crate::prelude::*;

/// A response's body, as the content of a file.
#[derive(Clone)]
pub struct Download(pub Body);

pub fn is_url(text: &str) -> bool {
    text.split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|b| b.is_ascii_alphabetic()))
}

/// Follows redirects, and fails unless the answer is a success. It changes nothing on the host.
pub async fn download(host: &Reader, url: &str, options: HttpOptions) -> Result<Download> {
    let failure = |why: &str| Failure::new(format!("Failed to download {}: {why}", masked(url)));
    match Client::new(host, &options).send(Request::get(url)).await? {
        Ok(response) if response.is_success() => Ok(Download(response.body)),
        Ok(response) => Err(failure(&response.message())),
        Err(problem) => Err(failure(&problem)),
    }
}

impl Download {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.0.bytes()
    }

    /// It may point to the file on the controller, so keep `self` until it has been written.
    pub async fn content(&self) -> Result<FileContent> {
        let Some(path) = self.0.path() else { return Ok(FileContent::bytes(self.bytes()?)) };
        let source = Source::Controller(path.to_owned());
        Ok(FileContent { source, sha256: self.0.digest(Algorithm::Sha256).await? })
    }

    /// Plans that a file has this content, which the plan then keeps, and describes it in the result.
    /// A link to other content is replaced: its target may be the last release.
    pub async fn write(self, file: Found, task: &Task, plan: &mut Plan) -> Result<Changes> {
        let content = self.content().await?;
        let file = if file.holds(&content) { file } else { file.in_place_of_link() };
        let changes = file.write(task, plan, content).await?;
        self.outlive(plan);
        describe::path(plan, file.path(), file.stat());
        Ok(changes)
    }

    /// Keeps the file on the controller until the plan's steps so far are done.
    pub fn outlive(self, plan: &mut Plan) {
        plan.amend(|outcome| {
            drop(self);
            outcome
        });
    }
}
