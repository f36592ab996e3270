//! A response's body, kept on the controller.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use converge_contract::{Failure, Result};
use converge_host::read::Algorithm;
use flate2::write::MultiGzDecoder;
use tempfile::NamedTempFile;

use super::Problem;

/// Larger content goes to the controller's disk. Smaller, such as an API's secrets, never does.
const MEMORY_LIMIT: usize = 1024 * 1024;

/// Content on the controller, which goes when the last clone does.
#[derive(Clone)]
pub struct Body(Arc<Storage>);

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

impl Body {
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

    /// `None` while it is in memory.
    pub fn path(&self) -> Option<&Path> {
        match &*self.0 {
            Storage::Memory(_) => None,
            Storage::File(file) => Some(file.path()),
        }
    }

    fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match &*self.0 {
            Storage::Memory(bytes) => Box::new(io::Cursor::new(bytes.clone())),
            Storage::File(file) => Box::new(file.reopen().map_err(storage_failure)?),
        })
    }
}

fn storage_failure(error: io::Error) -> Failure {
    Failure::new(format!("cannot keep the download in the controller's `TMPDIR`: {error}"))
}

/// Collects a body on the controller, as it arrives.
pub(super) enum Spool {
    Plain(Storage),
    Gzipped { decoder: Box<MultiGzDecoder<Storage>>, is_empty: bool },
}

impl Spool {
    pub fn new(is_gzipped: bool) -> Self {
        let storage = Storage::Memory(Vec::new());
        match is_gzipped {
            true => {
                Self::Gzipped { decoder: Box::new(MultiGzDecoder::new(storage)), is_empty: true }
            }
            false => Self::Plain(storage),
        }
    }

    pub fn holding(bytes: &[u8], is_gzipped: bool) -> Result<Body, Problem> {
        let mut spool = Self::new(is_gzipped);
        spool.push(bytes)?;
        spool.finish()
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        match self {
            Self::Gzipped { decoder, is_empty } => {
                *is_empty &= bytes.is_empty();
                decoder.write_all(bytes).map_err(Problem::while_connected)
            }
            Self::Plain(storage) => Ok(storage.write_all(bytes).map_err(storage_failure)?),
        }
    }

    pub fn finish(self) -> Result<Body, Problem> {
        Ok(Body(Arc::new(match self {
            Self::Plain(storage) => storage,
            Self::Gzipped { is_empty: true, .. } => Storage::Memory(Vec::new()),
            Self::Gzipped { decoder, .. } => decoder.finish().map_err(Problem::while_connected)?,
        })))
    }
}
