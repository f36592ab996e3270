//! The journal's entries for changes to files.

use std::path::Path;
use std::sync::atomic::Ordering;

use sha2::{Digest, Sha256};

use super::account::Journal;
use super::hidden::Hidden;
use super::{After, Before, Entry, FileEntry, Keeper, Left, Origin, next_moment};
use crate::login::Login;
use crate::read::Stat;
use crate::write::{Attributes, FileAction, FileChange, Source, Write};

pub(super) struct Notes<'a> {
    pub journal: &'a mut Journal,
    pub keeper: &'a Keeper,
    pub login: &'a Login,
}

impl Notes<'_> {
    pub fn add_all(&mut self, changes: &[&FileChange], hidden: &mut Hidden) {
        if self.keeper.is_hidden {
            return self.add_hidden(changes);
        }
        // All of them are noted before the first is made, which may be a link on the way to another.
        let mut is_way_settled = true;
        for change in changes {
            self.add(change, hidden, is_way_settled);
            is_way_settled &= !change.before.as_ref().is_some_and(Stat::is_link);
        }
    }

    fn add_hidden(&mut self, changes: &[&FileChange]) {
        let at = next_moment();
        self.journal.add(at, self.keeper, Entry::hidden_change());
        self.keeper.lines.lock().extend(changes.iter().map(|change| (change.path.clone(), at)));
    }

    fn add(&mut self, change: &FileChange, hidden: &mut Hidden, is_way_settled: bool) {
        let path = self.login.absolute(&change.path);
        if let FileAction::Write(write) = &change.action
            && let Some(backup) = &write.backup
        {
            self.add_backup(change, backup);
        }
        let (at, after) = (next_moment(), self.after(&change.action));
        let holds_hidden = change.before.as_ref().is_some_and(|old| hidden.may_be_in(&path, old));
        if !holds_hidden && matches!(after, After::File { origin: Some(Origin::Controller), .. }) {
            hidden.clear(&path);
        }
        if let Some(before) = change.before.as_ref().filter(|_| after.replaces() && !holds_hidden) {
            self.journal.keep(at, &path, before);
        }
        let (before, left) = (change.before.as_ref().map(Before::of), Some(self.left(change)));
        let folder = Path::new(&path).parent().and_then(Path::to_str).map(String::from);
        self.journal.add(at, self.keeper, Entry::File(FileEntry { path, before, after, left }));
        if let Some(folder) = folder.filter(|_| is_way_settled) {
            self.journal.place(at, &folder);
        }
        if let Some(source) = unhashed_source(&change.action) {
            self.journal.digest(at, &self.login.absolute(source));
        }
        self.keeper.lines.lock().insert(change.path.clone(), at);
    }

    fn add_backup(&mut self, change: &FileChange, backup: &str) {
        let origin = Some(Origin::Copy(self.login.absolute(&change.path)));
        let entry = FileEntry {
            path: self.login.absolute(backup),
            before: None,
            after: After::File { sha256: None, origin },
            left: Some(self.attributes(&Attributes::default(), change.before.as_ref(), None)),
        };
        let at = next_moment();
        self.journal.add(at, self.keeper, Entry::File(entry));
        self.journal.digest(at, &self.login.absolute(&change.path));
    }

    fn after(&self, action: &FileAction) -> After {
        match action {
            FileAction::Write(write) => {
                After::File { sha256: checksum(write), origin: Some(self.origin(write)) }
            }
            FileAction::HardLink { source } => After::File {
                sha256: None,
                origin: Some(Origin::Copy(self.login.absolute(source))),
            },
            FileAction::MakeDirectory(_) => After::Folder,
            FileAction::Symlink { target, .. } => After::Link { target: target.clone() },
            FileAction::Remove => After::Absent,
            FileAction::SetAttributes(_) => After::Attributes,
            FileAction::SetTimes { .. } => After::Times,
        }
    }

    /// A source on the host that planning has not read is a scratch file.
    fn origin(&self, write: &Write) -> Origin {
        let absolute = |path: &String| self.login.absolute(path);
        match (&write.content, self.keeper.sources.lock().take().as_deref()) {
            (Source::Bytes(_), Some([only])) => Origin::Copy(absolute(only)),
            (_, Some(sources)) => Origin::Archive(sources.iter().map(absolute).collect()),
            (Source::Host(source), None) if write.sha256.is_some() => {
                Origin::Copy(absolute(source))
            }
            (Source::Host(_), None) => Origin::Generated,
            _ if self.keeper.is_generated.load(Ordering::Relaxed) => Origin::Generated,
            _ => Origin::Controller,
        }
    }

    fn left(&self, change: &FileChange) -> Left {
        let usual = |mode: u32| Some(mode & !self.login.umask);
        let old = change.before.as_ref();
        match &change.action {
            FileAction::Write(write) if old.is_some_and(Stat::is_file) => {
                self.attributes(&write.attributes, old, None)
            }
            FileAction::Write(write) => self.attributes(&write.attributes, None, usual(0o666)),
            FileAction::MakeDirectory(wanted) => self.attributes(wanted, None, usual(0o777)),
            FileAction::Symlink { .. } => self.attributes(&Attributes::default(), None, None),
            FileAction::SetAttributes(wanted) if old.is_some() => {
                self.attributes(wanted, old, None)
            }
            FileAction::SetAttributes(Attributes { owner, group, mode }) => {
                Left { owner: owner.clone(), group: group.clone(), mode: *mode }
            }
            FileAction::HardLink { .. } | FileAction::Remove | FileAction::SetTimes { .. } => {
                Left::default()
            }
        }
    }

    /// Those that were asked for, else the old ones, else what something new gets.
    fn attributes(&self, wanted: &Attributes, old: Option<&Stat>, usual: Option<u32>) -> Left {
        let uid = old.map_or(self.login.uid, |old| old.uid);
        let gid = old.map_or(self.login.gid, |old| old.gid);
        Left {
            owner: Some(wanted.owner.clone().unwrap_or(uid.to_string())),
            group: Some(wanted.group.clone().unwrap_or(gid.to_string())),
            mode: wanted.mode.or(old.map(|old| old.mode)).or(usual),
        }
    }
}

fn checksum(write: &Write) -> Option<String> {
    write.sha256.clone().or_else(|| match &write.content {
        Source::Bytes(bytes) => Some(hex::encode(Sha256::digest(bytes))),
        Source::Controller(_) | Source::Host(_) => None,
    })
}

/// The file of the host whose checksum the change's own will be, if nobody knows that yet.
fn unhashed_source(action: &FileAction) -> Option<&str> {
    match action {
        FileAction::HardLink { source } => Some(source),
        FileAction::Write(write) => match &write.content {
            Source::Host(source) if write.sha256.is_none() => Some(source),
            _ => None,
        },
        _ => None,
    }
}
