//! The check that a path is still as a plan found it.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{fs, io};

use converge_ops::{Algorithm, Expected};

use crate::digest;
use crate::error::{is_missing, stale};
use crate::read::stat::metadata;

pub fn check(path: &Path, expected: &Expected) -> io::Result<()> {
    let about = match path.symlink_metadata() {
        Err(error) if is_missing(&error) => None,
        about => Some(about?),
    };
    let holds = match (expected, about) {
        (Expected::Nothing, about) => about.is_none(),
        (_, None) => false,
        (Expected::Found(found, None), Some(about)) => metadata(&about)? == *found,
        (Expected::Found(found, Some(sha256)), Some(about)) => {
            metadata(&about)? == *found && has_content(path, sha256)?
        }
        (Expected::Untouched { inode, size, modified }, Some(about)) => {
            (about.ino(), about.size(), about.mtime()) == (*inode, *size, *modified)
        }
        (Expected::EmptyFolder, Some(about)) => {
            about.is_dir() && fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
        }
    };
    if holds { Ok(()) } else { Err(stale()) }
}

/// Anything but a regular file counts as empty.
pub fn has_content(path: &Path, sha256: &str) -> io::Result<bool> {
    Ok(match digest::of_file(path, Algorithm::Sha256)? {
        Some(now) => now == sha256,
        None => digest::digest(Algorithm::Sha256, &mut io::empty())? == sha256,
    })
}
