//! Making changes to the tree.

use std::path::{Path, PathBuf};

use converge_ops::{
    Algorithm, Attributes, BString, ByteSlice, Cause, Content, Database, Dress, Error, Expected,
    FileKind, LinkTarget, Metadata, Placement, Replace, Result, Time, Write,
};

use crate::backend::UMASK;
use crate::reads::digest;
use crate::tree::{Node, Tree};

const SET_USER: u32 = 0o4000;
const SET_GROUP: u32 = 0o2000;

impl Tree {
    pub(crate) fn write_all(&mut self, writes: &[Write]) -> Option<(usize, Error)> {
        let attempt = |(index, write)| Some((index, self.write(write).err()?));
        writes.iter().enumerate().find_map(attempt).inspect(|_| self.discard())
    }

    fn write(&mut self, write: &Write) -> Result<()> {
        match write {
            Write::Stage { staged, content } => self.stage(staged, content),
            Write::Dress(dress) => self.dress(dress),
            Write::Sync(_) => Ok(()),
            Write::Replace(replace) => self.replace(replace),
            Write::Discard => {
                self.discard();
                Ok(())
            }
            Write::MakeFolder { path, attributes } => self.make_folder(path, attributes),
            Write::Link { path, staged, target, expected } => {
                self.staged.push(staged.clone());
                self.make_link(staged, target)?;
                self.check(path, expected)?;
                self.rename(staged, path, true)
            }
            Write::Remove { path, expected } => self.remove(path, expected.as_ref()),
            Write::SetAttributes { path, found, attributes } => {
                self.set_attributes(path, found.map(|found| found.kind), attributes)
            }
            Write::SetTimes { path, accessed, modified } => {
                match self.set_times(path, *accessed, *modified) {
                    Err(Error { cause: Cause::NoEntry, .. }) => Ok(()),
                    set => set,
                }
            }
        }
    }

    fn stage(&mut self, staged: &BString, content: &Content) -> Result<()> {
        let place = self.create(staged, FileKind::File, 0o600)?;
        self.staged.push(staged.clone());
        self.at_mut(&place)?.content = match content {
            Content::Bytes(bytes) => bytes.clone(),
            Content::File(source) => self.content(source)?.clone(),
        };
        Ok(())
    }

    fn discard(&mut self) {
        for staged in std::mem::take(&mut self.staged) {
            _ = self.remove(&staged, None);
        }
    }

    fn dress(&mut self, Dress { staged, old, wanted, .. }: &Dress) -> Result<()> {
        let place = self.place(staged, false)?;
        let metadata = &mut self.at_mut(&place)?.metadata;
        *metadata = old.unwrap_or(Metadata { mode: 0o666 & !UMASK, ..*metadata });
        let mode = wanted.mode.or(Some(metadata.mode));
        self.set_attributes(staged, None, &Attributes { mode, ..wanted.clone() })
    }

    fn replace(&mut self, replace: &Replace) -> Result<()> {
        let Replace { staged, path, expected, backup, placement, attributes, .. } = replace;
        if let Some(backup) = backup {
            let old =
                self.file(path).ok_or(Error::other("making the backup: not a regular file"))?;
            let (old, place) = (old.clone(), self.create(backup, FileKind::File, 0)?);
            *self.at_mut(&place)? = old;
        }
        if let Err(error) = self.check(path, expected) {
            backup.iter().try_for_each(|backup| self.remove(backup, None))?;
            return Err(error);
        }
        if *placement == Placement::Rename {
            return self.rename(staged, path, false);
        }
        let (content, now) = (self.content(staged)?.clone(), self.now);
        let file = self.at_mut(&self.place(path, true)?)?;
        (file.content, file.modified) = (content, now);
        self.remove(staged, None)?;
        self.set_attributes(path, None, attributes)
    }

    fn make_folder(&mut self, path: &[u8], attributes: &Attributes) -> Result<()> {
        if !self.node(path, true).is_ok_and(|node| node.is(FileKind::Directory)) {
            let mode = attributes.mode.unwrap_or(0o777) & 0o1777 & !UMASK;
            self.create(path.trim_end_with(|c| c == '/'), FileKind::Directory, mode)?;
        }
        if *attributes == Attributes::default() {
            return Ok(());
        }
        self.set_attributes(path, Some(FileKind::Directory), attributes)
    }

    fn make_link(&mut self, path: &[u8], target: &LinkTarget) -> Result<()> {
        match target {
            LinkTarget::Symbolic(text) => {
                let place = self.create(path, FileKind::Link, 0o777)?;
                self.at_mut(&place)?.content = text.clone();
            }
            LinkTarget::Hard(source) => {
                let source = self.stat(&self.place(source, false)?)?;
                if source.is_directory() {
                    return Err(Error::other("Operation not permitted"));
                }
                let place = self.create(path, FileKind::File, 0)?;
                self.inodes.insert(place, source.inode);
            }
        }
        Ok(())
    }

    fn remove(&mut self, path: &[u8], expected: Option<&Expected>) -> Result<()> {
        if self.check(path, &Expected::Nothing).is_ok() {
            return Ok(());
        }
        expected.map_or(Ok(()), |expected| self.check(path, expected))?;
        let place = self.place(path, false)?;
        self.forget(&place);
        self.touch_folder_of(&place).map(drop)
    }

    fn set_attributes(
        &mut self,
        path: &[u8],
        kind: Option<FileKind>,
        wanted: &Attributes,
    ) -> Result<()> {
        let number = |database, name: &Option<String>| {
            name.as_ref().map(|name| self.number(database, name)).transpose()
        };
        let uid = number(Database::Users, &wanted.owner)?;
        let gid = number(Database::Groups, &wanted.group)?;
        let now = &mut self.at_mut(&self.place(path, false)?)?.metadata;
        if kind.is_some_and(|kind| kind != now.kind) {
            return Err(Cause::Stale.into());
        }
        let owners = (uid.unwrap_or(now.uid), gid.unwrap_or(now.gid));
        if owners != (now.uid, now.gid) && now.kind != FileKind::Directory {
            now.mode &= !(SET_USER | if now.mode & 0o010 == 0 { 0 } else { SET_GROUP });
        }
        (now.uid, now.gid) = owners;
        now.mode = wanted.mode.filter(|_| now.kind != FileKind::Link).unwrap_or(now.mode);
        Ok(())
    }

    fn set_times(
        &mut self,
        path: &[u8],
        accessed: Option<Time>,
        modified: Option<Time>,
    ) -> Result<()> {
        if accessed.or(modified).is_none() {
            return Ok(());
        }
        let now = self.now;
        let seconds = |time| if let Time::Epoch(seconds) = time { seconds as f64 } else { now };
        let node = self.at_mut(&self.place(path, true)?)?;
        node.accessed = accessed.map_or(node.accessed, seconds);
        node.modified = modified.map_or(node.modified, seconds);
        Ok(())
    }

    fn check(&self, path: &[u8], expected: &Expected) -> Result<()> {
        let found = match self.place(path, false).and_then(|place| self.stat(&place)) {
            Err(error) if error.is_missing() => None,
            found => Some(found?),
        };
        let holds = match (expected, found) {
            (Expected::Nothing, found) => found.is_none(),
            (_, None) => false,
            (Expected::Found(metadata, sha256), Some(found)) => {
                let content = self.file(path).map_or(&[][..], |file| &file.content);
                *metadata == found.metadata()
                    && sha256.as_ref().is_none_or(|sum| *sum == digest(Algorithm::Sha256, content))
            }
            (Expected::Untouched { inode, size, modified }, Some(found)) => {
                (*inode, *size, *modified) == (found.inode, found.size, found.modified as i64)
            }
            (Expected::EmptyFolder, Some(found)) => {
                found.is_directory() && self.names_in(&self.place(path, false)?).is_empty()
            }
        };
        if holds { Ok(()) } else { Err(Cause::Stale.into()) }
    }

    /// A folder with the set-group-id bit hands down its group, and to folders that bit too.
    fn create(&mut self, path: &[u8], kind: FileKind, mode: u32) -> Result<PathBuf> {
        let (place, mut node) = (self.place(path, false)?, self.fresh(kind, mode));
        if self.at(&place).is_ok() {
            return Err(Error::other("File exists"));
        }
        let folder = self.touch_folder_of(&place)?.metadata;
        if folder.mode & SET_GROUP != 0 {
            node.metadata.gid = folder.gid;
            node.metadata.mode |= if kind == FileKind::Directory { SET_GROUP } else { 0 };
        }
        self.insert(&place, None, node);
        Ok(place)
    }

    fn rename(&mut self, from: &[u8], to: &[u8], takes_empty_folder: bool) -> Result<()> {
        let (from, to) = (self.place(from, false)?, self.place(to, false)?);
        let is_folder = self.at(&to).is_ok_and(|node| node.is(FileKind::Directory));
        if is_folder && !(takes_empty_folder && self.names_in(&to).is_empty()) {
            return Err(Error::other("Is a directory"));
        }
        let inode = self.inodes.remove(&from).ok_or(Cause::NoEntry)?;
        self.inodes.insert(to, inode);
        Ok(())
    }

    fn touch_folder_of(&mut self, place: &Path) -> Result<&Node> {
        let now = self.now;
        let folder = self.at_mut(place.parent().ok_or(Error::other("`/` lies in no folder"))?)?;
        folder.modified = now;
        Ok(folder)
    }
}
