//! Files on the controller, as content for a host. Large ones are never held in memory.

use std::collections::HashMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use converge_host::read::Algorithm;
use converge_host::write::Source;
use converge_lang::vault;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::FileContent;
use crate::contract::Diff;
use crate::network::checksum::of as digest;
use crate::prelude::*;

/// The content of a regular file, and its mode.
pub async fn load(task: &Task, path: &Path, decrypt: bool) -> Result<(FileContent, u32)> {
    let (content, mode) = open(task, path, decrypt).await?;
    Ok((hashed(content).await?, mode))
}

/// Works out the checksum that [`open`] has left out.
pub async fn hashed(mut content: FileContent) -> Result<FileContent> {
    if content.sha256.is_empty() {
        content.sha256 = checksum(&content.source, Algorithm::Sha256).await?;
    }
    Ok(content)
}

/// As [`load`], but a large file has no checksum yet, and so equals no other.
pub async fn open(task: &Task, path: &Path, decrypt: bool) -> Result<(FileContent, u32)> {
    let (metadata, start) = blocking(path, |path| {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut start = Vec::new();
        fs::File::open(path)?.take(Diff::MAX_SIZE + 1).read_to_end(&mut start)?;
        Ok((metadata, start))
    })
    .await?;
    let content = if decrypt && vault::is_encrypted(&start) {
        FileContent::bytes(task.controller.read(path)?)
    } else if start.len() as u64 <= Diff::MAX_SIZE {
        FileContent::bytes(start)
    } else {
        FileContent { sha256: String::new(), source: Source::Controller(path.to_owned()) }
    };
    Ok((content, metadata.mode()))
}

/// The checksum of content that the controller has. A file is read once for all hosts.
pub async fn checksum(source: &Source, algorithm: Algorithm) -> Result<String> {
    type Version = (PathBuf, Algorithm, [i64; 4]);
    static KNOWN: LazyLock<Mutex<HashMap<Version, Arc<OnceCell<String>>>>> =
        LazyLock::new(Mutex::default);
    let path = match source {
        Source::Bytes(bytes) => return Ok(checksum_of(bytes, algorithm)),
        Source::Controller(path) => path,
        Source::Host(path) => return Err(Failure::new(format!("{path} is not on the controller"))),
    };
    let now = blocking(path, |path| fs::metadata(path)).await?;
    let version = [now.ino() as i64, now.size() as i64, now.ctime(), now.ctime_nsec()];
    let cell = KNOWN.lock().entry((path.clone(), algorithm, version)).or_default().clone();
    let compute = || blocking(path, move |path| digest(fs::File::open(path)?, algorithm));
    cell.get_or_try_init(compute).await.cloned()
}

pub fn checksum_of(bytes: &[u8], algorithm: Algorithm) -> String {
    digest(bytes, algorithm).unwrap_or_default()
}

/// Works on a path of the controller without holding up other hosts.
pub async fn blocking<T: Send + 'static>(
    path: &Path,
    work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> Result<T> {
    let owned = path.to_owned();
    let done = tokio::task::spawn_blocking(move || work(&owned)).await;
    done.unwrap_or_else(|stopped| Err(io::Error::other(stopped))).map_err(|error| {
        Failure::new(format!("cannot use `{}` on the controller: {error}", path.display()))
    })
}
