//! Listing all that is below a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use converge_ops::{Entry, Listing};

use super::Reader;
use super::stat::{identity, with_names};
use crate::error::{describe, is_missing};
use crate::surroundings::into_bytes;

/// About what an entry takes on the wire, besides its path.
const ENTRY_SIZE: usize = 100;

/// A folder that is yet to be listed.
struct Folder {
    /// Relative to the top.
    path: PathBuf,
    /// Those on the way to it, and itself. A link may lead back to one.
    way: Vec<(u64, u64)>,
}

pub(super) fn list(
    reader: &Reader,
    top: &Path,
    depth: Option<u32>,
    follow: bool,
) -> io::Result<Listing> {
    // Joined to an empty path, the dot would name a folder.
    top.metadata()?;
    let way = vec![identity(&top.join(".").metadata()?)];
    let mut walk = Walk { reader, top, follow, listing: Listing::default(), waiting: Vec::new() };
    walk.waiting.push(Folder { path: PathBuf::new(), way });
    while let Some(folder) = walk.waiting.pop() {
        if depth.is_none_or(|depth| folder.way.len() <= depth as usize) {
            walk.enter(&folder)?;
        }
    }
    Ok(walk.listing)
}

struct Walk<'a> {
    reader: &'a Reader<'a>,
    top: &'a Path,
    follow: bool,
    listing: Listing,
    waiting: Vec<Folder>,
}

impl Walk<'_> {
    fn enter(&mut self, folder: &Folder) -> io::Result<()> {
        if folder.way.split_last().is_some_and(|(own, above)| above.contains(own)) {
            self.complain(&folder.path, &io::Error::other("it leads back to a folder above it"));
            return Ok(());
        }
        let entries = fs::read_dir(self.top.join(&folder.path)).and_then(Iterator::collect);
        let entries: Vec<fs::DirEntry> = entries.unwrap_or_else(|error| {
            self.complain(&folder.path, &error);
            Vec::new()
        });
        for entry in entries {
            let path = folder.path.join(entry.file_name());
            self.reader.spend(ENTRY_SIZE + path.as_os_str().len())?;
            if let Err(error) = self.add(folder, &entry, &path) {
                self.complain(&path, &error);
            }
        }
        Ok(())
    }

    fn add(&mut self, folder: &Folder, entry: &fs::DirEntry, path: &Path) -> io::Result<()> {
        let own = entry.metadata()?;
        let stat = with_names(&own, &self.reader.accounts)?;
        let target = (self.follow && own.is_symlink()).then(|| entry.path().metadata().ok());
        let about = target.flatten().unwrap_or(own);
        if about.is_dir() {
            let way = [&folder.way[..], &[identity(&about)]].concat();
            self.waiting.push(Folder { path: path.into(), way });
        }
        self.listing.entries.push(Entry { path: into_bytes(path), stat });
        Ok(())
    }

    /// What has gone meanwhile is simply not there.
    fn complain(&mut self, path: &Path, error: &io::Error) {
        if !is_missing(error) {
            self.listing.unreadable.push((into_bytes(path), describe(error)));
        }
    }
}
