//! Files on the controller, as content for a host. Large ones are never held in memory.

use std::collections::VecDeque;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use converge_contract::controller_files::{blocking, checksum, checksum_of, unusable};
use converge_host::read::Algorithm;
use converge_host::write::Source;
use converge_lang::vault;

use super::FileContent;
use crate::prelude::*;
use converge_contract::Diff;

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
    blocking(path, Start::of).await?.into_content(task, path, decrypt)
}

/// Loads many files in turn. They are read in bunches, since each hand-over to a thread costs more than a file.
pub struct Queue {
    waiting: VecDeque<PathBuf>,
    read: VecDeque<(io::Result<Start>, PathBuf)>,
}

impl Queue {
    const BUNCH: usize = 200;

    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { waiting: paths.into_iter().collect(), read: VecDeque::new() }
    }

    /// As [`load`], for the path whose turn it is. Any other fails, and never gets that one's content.
    pub async fn load(
        &mut self,
        task: &Task,
        path: &Path,
        decrypt: bool,
    ) -> Result<(FileContent, u32)> {
        if self.read.is_empty() {
            let bunch: Vec<_> = self.waiting.drain(..Self::BUNCH.min(self.waiting.len())).collect();
            let read = || bunch.into_iter().map(|path| (Start::of(&path), path)).collect();
            self.read = tokio::task::spawn_blocking(read).await.unwrap_or_default();
        }
        let next = self.read.pop_front().filter(|(_, read)| read == path);
        let start =
            next.map_or_else(|| Err(io::Error::other("it was not read")), |(start, _)| start);
        let (content, mode) =
            start.map_err(|error| unusable(path, &error))?.into_content(task, path, decrypt)?;
        Ok((hashed(content).await?, mode))
    }
}

/// A file's mode, and all of its bytes unless it is large.
struct Start {
    mode: u32,
    bytes: Vec<u8>,
}

impl Start {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut bytes = Vec::with_capacity(metadata.len().min(Diff::MAX_SIZE) as usize + 1);
        fs::File::open(path)?.take(Diff::MAX_SIZE + 1).read_to_end(&mut bytes)?;
        Ok(Self { mode: metadata.mode(), bytes })
    }

    fn into_content(self, task: &Task, path: &Path, decrypt: bool) -> Result<(FileContent, u32)> {
        task.draw_on(path);
        let content = if decrypt && vault::is_encrypted(&self.bytes) {
            let decrypted = task.controller.read(path);
            FileContent::bytes(decrypted.map_err(|error| Failure::from(error).aborted())?)
        } else if self.bytes.len() as u64 <= Diff::MAX_SIZE {
            FileContent::bytes(self.bytes)
        } else {
            FileContent { sha256: String::new(), source: Source::Controller(path.to_owned()) }
        };
        Ok((content, self.mode))
    }
}
