//! Work on the controller's own files that holds up no other host.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use converge_host::digest;
use converge_host::read::Algorithm;
use converge_host::write::Source;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::{Failure, Result};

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
    let compute = || blocking(path, move |path| digest(algorithm, &mut fs::File::open(path)?));
    cell.get_or_try_init(compute).await.cloned()
}

pub fn checksum_of(mut bytes: &[u8], algorithm: Algorithm) -> String {
    digest(algorithm, &mut bytes).unwrap_or_default()
}

/// Works on a path of the controller without holding up other hosts.
pub async fn blocking<T: Send + 'static>(
    path: &Path,
    work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> Result<T> {
    let owned = path.to_owned();
    let done = tokio::task::spawn_blocking(move || work(&owned)).await;
    done.unwrap_or_else(|stopped| Err(io::Error::other(stopped)))
        .map_err(|error| unusable(path, &error))
}

pub fn unusable(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot use `{}` on the controller: {error}", path.display())).aborted()
}
