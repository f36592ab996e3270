//! Answering reads from the tree.

use std::path::{Path, PathBuf};

use converge_ops::{
    Algorithm, Answer, BString, ByteSlice, Cause, Database, Entry, Error, FileKind, Link, Listing,
    Match, Metadata, Permissions, Question, Result, Stat,
};
use glob::{MatchOptions, Pattern};

use crate::backend::PATH;
use crate::tree::{MOST_LINKS, Node, Tree, as_path, bytes_of};

impl Tree {
    pub fn about(&self, path: &[u8], question: &Question) -> Result<Answer> {
        Ok(match *question {
            Question::Stat { follow } => Answer::Stat(self.stat(&self.place(path, follow)?)?),
            Question::Link => Answer::Link(self.link(path)),
            Question::RealPath => Answer::Path(self.real_path(path).map(|(real, _)| real)),
            Question::Access => Answer::Access(self.permissions(path)),
            Question::Digest(algorithm) => {
                Answer::Digest(self.file(path).map(|file| digest(algorithm, &file.content)))
            }
            Question::Content => Answer::Content(self.content(path)?.clone()),
            Question::Paragraphs(ref starts) => {
                let kept = converge_native::paragraphs(self.content(path)?.as_slice(), starts);
                Answer::Content(kept.unwrap_or_default().into())
            }
            Question::Entries { depth, follow } => {
                Answer::Entries(self.listing(path, depth.unwrap_or(u32::MAX), follow)?)
            }
        })
    }

    pub(crate) fn stat(&self, place: &Path) -> Result<Stat> {
        let (node, inode) = (self.at(place)?, self.inodes[place]);
        let (Metadata { kind, mode, uid, gid }, size) = (node.metadata, node.content.len() as u64);
        let name = |database, number: u32| {
            let line = self.account(database, number.to_string().as_bytes())?;
            Some(field(&line, 0)?.to_owned())
        };
        Ok(Stat {
            kind,
            mode,
            uid,
            gid,
            owner: name(Database::Users, uid),
            group: name(Database::Groups, gid),
            size,
            links: self.inodes.values().filter(|other| **other == inode).count() as u64,
            inode,
            device: 1,
            blocks: size.div_ceil(512),
            block_size: 4096,
            special_device: node.special_device,
            accessed: node.accessed,
            modified: node.modified,
            changed: node.modified,
        })
    }

    pub(crate) fn file(&self, path: &[u8]) -> Option<&Node> {
        self.node(path, true).ok().filter(|node| node.is(FileKind::File))
    }

    pub(crate) fn content(&self, path: &[u8]) -> Result<&BString> {
        let node = self.node(path, true)?;
        match node.metadata.kind {
            FileKind::File => Ok(&node.content),
            FileKind::Directory => Err(Error::other("Is a directory")),
            _ => Err(Error::other("not a regular file")),
        }
    }

    fn link(&self, path: &[u8]) -> Option<Link> {
        let text = self.link_text(&self.place(path, false).ok()?)?.clone();
        let resolved =
            self.real_path(path).and_then(|(real, has_folder)| has_folder.then_some(real));
        let target = self.place(path, true).and_then(|place| self.stat(&place)).ok();
        Some(Link { text, resolved, target })
    }

    /// It passes through what is missing, and says whether all on the way were folders.
    fn real_path(&self, path: &[u8]) -> Option<(BString, bool)> {
        path.first()?;
        let (mut whole, mut has_folder) = (self.directory.join(as_path(path)), true);
        'again: for _ in 0..=MOST_LINKS {
            let (mut real, mut names) = (PathBuf::new(), whole.components());
            while let Some(name) = names.next() {
                if name.as_os_str() == ".." {
                    real.pop();
                    continue;
                }
                real.push(name);
                if let Some(text) = self.link_text(&real) {
                    whole = real.with_file_name(as_path(text)).join(names.as_path());
                    continue 'again;
                }
                let is_folder = self.at(&real).is_ok_and(|node| node.is(FileKind::Directory));
                has_folder &= is_folder || names.clone().next().is_none();
            }
            return Some((bytes_of(real), has_folder));
        }
        None
    }

    fn permissions(&self, path: &[u8]) -> Permissions {
        let Ok(node) = self.node(path, true) else { return Permissions::default() };
        let executable = node.is(FileKind::Directory) || node.metadata.mode & 0o111 != 0;
        Permissions { readable: true, writable: true, executable }
    }

    fn listing(&self, path: &[u8], depth: u32, follow: bool) -> Result<Listing> {
        let top = self.place(path, true)?;
        if !self.at(&top)?.is(FileKind::Directory) {
            return Err(Cause::NotDirectory.into());
        }
        let (mut listing, mut waiting) = (Listing::default(), vec![(PathBuf::new(), vec![top])]);
        while let Some((relative, way)) = waiting.pop() {
            let Some((folder, above)) = way.split_last().filter(|_| way.len() <= depth as usize)
            else {
                continue;
            };
            if above.contains(folder) {
                listing.unreadable.push((bytes_of(relative), "it leads back".into()));
                continue;
            }
            for name in self.names_in(folder) {
                let (path, place) = (relative.join(name), folder.join(name));
                listing.entries.push(Entry { path: bytes_of(&path), stat: self.stat(&place)? });
                if let Ok(inner) = self.place(&bytes_of(place), follow)
                    && self.at(&inner).is_ok_and(|node| node.is(FileKind::Directory))
                {
                    waiting.push((path, [&way[..], &[inner]].concat()));
                }
            }
        }
        Ok(listing)
    }

    pub(crate) fn matches(&self, pattern: &[u8], most_bytes: u32) -> Vec<Match> {
        let mut starts = vec![BString::default()];
        for part in pattern.split_str("/") {
            let longer = |start: &BString| {
                let names = self.names_like(start, part).into_iter();
                Vec::from_iter(names.map(|name| [&start[..], &name, b"/"].concat().into()))
            };
            starts = starts.iter().flat_map(longer).collect();
        }
        let describe = |mut path: BString| {
            path.pop();
            let place = self.place(&path, false).ok().filter(|place| self.at(place).is_ok())?;
            let content = self.content(&path).ok().filter(|_| most_bytes > 0);
            let content = content.map(|all| all[..all.len().min(most_bytes as usize)].into());
            Some(Match { link: self.link_text(&place).cloned(), content, path })
        };
        let mut found = Vec::from_iter(starts.into_iter().filter_map(describe));
        found.sort_by(|one, other| one.path.cmp(&other.path));
        found
    }

    /// What one part of a pattern may stand for in a folder.
    fn names_like(&self, folder: &[u8], part: &[u8]) -> Vec<BString> {
        if !part.contains(&b'*') {
            return vec![part.into()];
        }
        let pieces = Vec::from_iter(part.to_str_lossy().split('*').map(Pattern::escape));
        let pattern = Pattern::new(&pieces.join("*")).unwrap_or_default();
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let Ok(folder) = self.place(&[folder, b"."].concat(), true) else { return Vec::new() };
        let names = self.names_in(&folder).into_iter().map(bytes_of);
        names.filter(|name| pattern.matches_with(&name.to_str_lossy(), options)).collect()
    }

    pub(crate) fn program(&self, name: &BString, search_path: Option<BString>) -> Option<BString> {
        let runs = |path: &BString| self.file(path).is_some() && self.permissions(path).executable;
        if name.contains(&b'/') {
            return Some(name.clone()).filter(runs);
        }
        let given = search_path.unwrap_or_else(|| PATH.into());
        let all = [&given[..], b":/sbin:/usr/sbin:/usr/local/sbin"].concat();
        let folders = all.split_str(":").filter(|folder| !folder.is_empty());
        folders.map(|folder| bytes_of(as_path(folder).join(as_path(name)))).find(runs)
    }

    pub(crate) fn accounts(&self, database: Database) -> BString {
        self.content(format!("/etc/{}", database.name()).as_bytes()).cloned().unwrap_or_default()
    }

    pub(crate) fn account(&self, database: Database, key: &[u8]) -> Option<BString> {
        let key = key.to_str().ok()?;
        let (index, key) = key.parse::<u32>().map_or((0, key.into()), |id| (2, id.to_string()));
        self.accounts(database)
            .lines()
            .find(|line| field(line, index) == Some(&key))
            .map(Into::into)
    }

    /// A number need not have an account.
    pub(crate) fn number(&self, database: Database, name: &str) -> Result<u32> {
        let known = || field(&self.account(database, name.as_bytes())?, 2)?.parse().ok();
        let noun = if database == Database::Users { "user" } else { "group" };
        let unknown = || Error::other(format!("invalid {noun}: '{name}'"));
        name.parse().ok().or_else(known).ok_or_else(unknown)
    }
}

fn field(line: &[u8], index: usize) -> Option<&str> {
    line.split_str(":").nth(index)?.to_str().ok()
}

pub(crate) fn digest(algorithm: Algorithm, mut bytes: &[u8]) -> String {
    converge_native::digest(algorithm, &mut bytes).unwrap_or_default()
}
