//! Following links in a path whose end need not exist.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// As the kernel allows.
const MOST_LINKS: usize = 40;

pub struct Resolved {
    pub path: PathBuf,
    /// Whether all but the last part are folders.
    pub has_folder: bool,
}

/// `None` if the links lead in a circle. The path must be absolute.
pub fn resolve(path: &Path) -> Option<Resolved> {
    let mut found = Resolved { path: PathBuf::from("/"), has_folder: true };
    let mut waiting: Vec<OsString> = path.iter().rev().map(OsString::from).collect();
    let mut links = 0..MOST_LINKS;
    waiting.first()?;
    while let Some(part) = waiting.pop() {
        if part == ".." {
            found.path.pop();
            continue;
        }
        let next: PathBuf = found.path.join(part).components().collect();
        if let Ok(text) = next.read_link() {
            links.next()?;
            waiting.extend(text.iter().rev().map(OsString::from));
        } else {
            found.has_folder &= waiting.is_empty() || next.is_dir();
            found.path = next;
        }
    }
    Some(found)
}
