//! Files in memory, and finding them by a path as the kernel does.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use converge_ops::{BString, ByteSlice, Cause, Error, FileKind, Metadata, Result, Stat};

pub(crate) const MOST_LINKS: usize = 40;
const LONGEST_NAME: usize = 255;
/// Where the clock starts.
const START: f64 = 1_700_000_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub metadata: Metadata,
    /// Or the text of a link.
    pub content: BString,
    pub special_device: (u32, u32),
    pub accessed: f64,
    pub modified: f64,
}

#[derive(Clone)]
pub struct Tree {
    /// By their places: absolute paths that lead through no link.
    pub(crate) inodes: BTreeMap<PathBuf, u64>,
    pub(crate) nodes: BTreeMap<u64, Node>,
    pub(crate) staged: Vec<BString>,
    /// Where relative paths start.
    pub directory: PathBuf,
    /// It moves only when it is set.
    pub now: f64,
}

impl Node {
    pub fn new(stat: &Stat, content: BString) -> Self {
        let Stat { special_device, accessed, modified, .. } = *stat;
        Self { metadata: stat.metadata(), content, special_device, accessed, modified }
    }

    pub fn is(&self, kind: FileKind) -> bool {
        self.metadata.kind == kind
    }
}

impl Default for Tree {
    fn default() -> Self {
        let (inodes, nodes, staged) = Default::default();
        Self { inodes, nodes, staged, directory: "/root".into(), now: START }
    }
}

impl Tree {
    /// Puts a node at a place, with the folders that lead to it. Names with one inode are hard links.
    pub fn insert(&mut self, place: &Path, inode: Option<u64>, node: Node) {
        if let Some(folder) = place.parent().filter(|folder| !self.inodes.contains_key(*folder)) {
            self.insert(folder, None, self.fresh(FileKind::Directory, 0o755));
        }
        let inode = inode.unwrap_or_else(|| self.nodes.keys().last().map_or(1, |last| last + 1));
        self.inodes.insert(place.into(), inode);
        self.nodes.insert(inode, node);
    }

    /// Every place, in order.
    pub fn places(&self) -> impl Iterator<Item = (&Path, &Node)> {
        self.inodes.iter().map(|(place, inode)| (place.as_path(), &self.nodes[inode]))
    }

    pub(crate) fn fresh(&self, kind: FileKind, mode: u32) -> Node {
        let (metadata, content) = (Metadata { kind, mode, uid: 0, gid: 0 }, BString::default());
        Node { metadata, content, special_device: (0, 0), accessed: self.now, modified: self.now }
    }

    pub(crate) fn at(&self, place: &Path) -> Result<&Node> {
        Ok(&self.nodes[self.inodes.get(place).ok_or(Cause::NoEntry)?])
    }

    pub(crate) fn at_mut(&mut self, place: &Path) -> Result<&mut Node> {
        let node = self.inodes.get(place).and_then(|inode| self.nodes.get_mut(inode));
        Ok(node.ok_or(Cause::NoEntry)?)
    }

    pub(crate) fn node(&self, path: &[u8], follow: bool) -> Result<&Node> {
        self.at(&self.place(path, follow)?)
    }

    /// Where a path leads. Its folder exists, but nothing need be there.
    pub(crate) fn place(&self, path: &[u8], follow: bool) -> Result<PathBuf> {
        let (mut place, mut links) = (self.directory.clone(), 0..MOST_LINKS);
        let mut waiting = start(path, &mut place)?;
        while let Some(name) = waiting.pop() {
            if !self.at(&place)?.is(FileKind::Directory) {
                return Err(Cause::NotDirectory.into());
            }
            match name {
                b"" | b"." => continue,
                b".." => _ = place.pop(),
                _ if name.len() > LONGEST_NAME => return Err(Error::other("File name too long")),
                _ => place.push(as_path(name)),
            }
            if let Some(text) = self.link_text(&place).filter(|_| follow || !waiting.is_empty()) {
                links.next().ok_or(Cause::Loop)?;
                place.pop();
                waiting.extend(start(text, &mut place)?);
            }
        }
        Ok(place)
    }

    pub(crate) fn link_text(&self, place: &Path) -> Option<&BString> {
        self.at(place).ok().filter(|node| node.is(FileKind::Link)).map(|link| &link.content)
    }

    pub(crate) fn names_in(&self, folder: &Path) -> Vec<&OsStr> {
        let own = self.inodes.keys().filter(|place| place.parent() == Some(folder));
        own.filter_map(|place| place.file_name()).collect()
    }

    /// With everything below it.
    pub(crate) fn forget(&mut self, top: &Path) {
        self.inodes.retain(|place, _| !place.starts_with(top));
    }
}

/// The names in a path, last first. An absolute one moves `place` to the root.
fn start<'a>(path: &'a [u8], place: &mut PathBuf) -> Result<Vec<&'a [u8]>> {
    if *path.first().ok_or(Cause::NoEntry)? == b'/' {
        *place = "/".into();
    }
    Ok(path.rsplit_str("/").collect())
}

pub(crate) fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub(crate) fn bytes_of(path: impl AsRef<OsStr>) -> BString {
    path.as_ref().as_bytes().into()
}
