//! What all of a server's work shares.

use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_ops::BString;

use crate::command::Children;

pub struct Surroundings {
    /// Several servers share the controller's process, so its own working directory is of no use.
    pub directory: PathBuf,
    pub umask: u32,
    pub children: Arc<Children>,
}

impl Surroundings {
    /// An empty path stays empty, and so names nothing.
    pub fn path(&self, path: &[u8]) -> PathBuf {
        if path.is_empty() { PathBuf::new() } else { self.directory.join(as_path(path)) }
    }
}

pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub fn into_bytes(path: impl Into<PathBuf>) -> BString {
    path.into().into_os_string().into_vec().into()
}
