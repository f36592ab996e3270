//! The files that the controller keeps between runs, which only their owner can read.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Result};
use serde::Serialize;

/// `None` for an account without a home.
pub(crate) fn state_folder() -> Option<PathBuf> {
    folder("XDG_STATE_HOME", ".local/state")
}

pub(crate) fn config_folder() -> Option<PathBuf> {
    folder("XDG_CONFIG_HOME", ".config")
}

fn folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(set(variable).or_else(|| Some(set("HOME")?.join(usual)))?.join("converge"))
}

fn is_absent(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(crate) fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if is_absent(&error) => Ok(None),
        text => text.map(Some).map_err(|error| Diagnostic::io("read", path, &error)),
    }
}

/// What a folder holds, sorted by name.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A file, or a folder with all that it holds.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if !is_absent(&error) => Err(Diagnostic::io("remove", path, &error)),
        _ => Ok(()),
    }
}

pub(crate) fn replace(path: &Path, content: &str) -> Result<()> {
    let store = || staged(path, content)?.persist(path).map(drop).map_err(|error| error.error);
    store().map_err(|error| Diagnostic::io("write", path, &error))
}

/// Leaves a file alone that is there, even if another process has only just made it.
pub(crate) fn create(path: &Path, content: &str) -> Result<()> {
    let stored = staged(path, content)
        .and_then(|file| file.persist_noclobber(path).map_err(|error| error.error));
    match stored {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            Err(Diagnostic::io("write", path, &error))
        }
        _ => Ok(()),
    }
}

pub(crate) fn open_to_append(path: &Path) -> Result<File> {
    let open = || {
        make_parent(path)?;
        File::options().create(true).append(true).mode(0o600).open(path)
    };
    open().map_err(|error| Diagnostic::io("write", path, &error))
}

pub(crate) fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

/// A temporary file is private, and stays so.
fn staged(path: &Path, content: &str) -> std::io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::new_in(make_parent(path)?)?;
    file.write_all(content.as_bytes())?;
    Ok(file)
}

fn make_parent(path: &Path) -> std::io::Result<&Path> {
    let folder = path.parent().unwrap_or(path);
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).map(|()| folder)
}
