//! Holds one change against what is at its path.

use converge_host::journal::{After, Before, Kind, Origin};
use converge_host::read::Stat;

use super::super::change::Change;
use super::super::obstacle::Obstacle;
use super::super::tree::{Place, State, Thing};
use super::Walk;
use crate::files::paths;
use crate::journal::edits::has_attributes;
use crate::prelude::*;

impl Walk<'_, '_> {
    /// Looks for reasons not to take away what is at the path.
    pub(super) async fn vet(
        &mut self,
        change: &Change<'_>,
        path: &str,
        thing: &Thing,
    ) -> Result<()> {
        self.compare_attributes(change, path, &thing.stat).await?;
        let stays_a_folder = change.file.before.as_ref().is_some_and(|it| it.kind == Kind::Folder);
        if thing.stat.is_directory() && !stays_a_folder {
            if self.is_mount_point(path, thing).await? {
                self.block(path, Obstacle::Mounted);
            }
            match self.tree.children(path, thing).await {
                Ok(children) if children.is_empty() => {}
                Ok(children) => self.block(path, Obstacle::Holds(children)),
                Err(failure) if failure.unreachable => return Err(failure),
                Err(failure) => self.block(path, Obstacle::Unreadable(failure.message.clone())),
            }
        }
        if thing.stat.is_file() && !self.has_other_copy(change, path, thing).await? {
            self.block(path, Obstacle::LastCopy);
        }
        Ok(())
    }

    async fn is_mount_point(&mut self, path: &str, folder: &Thing) -> Result<bool> {
        let above = self.tree.state(folder.place.part, paths::parent(path)).await?;
        let is_elsewhere =
            matches!(above, State::Present(it) if it.stat.device != folder.stat.device);
        Ok(is_elsewhere && self.tree.is_as_it_is(path))
    }

    /// Whether a file has been written since the run, or a folder has got something newer.
    pub(super) async fn has_newer_content(
        &mut self,
        change: &Change<'_>,
        path: &str,
        thing: &Thing,
    ) -> Result<bool> {
        let is_newer = |stat: &Stat| stat.modified > change.logged;
        if !thing.stat.is_directory() || !is_newer(&thing.stat) {
            return Ok(thing.stat.is_file() && is_newer(&thing.stat));
        }
        // Undoing a later run also gives the folder a new time.
        let children = self.tree.children(path, thing).await?;
        self.tree.prefetch(change.part, &children, false).await?;
        for child in children {
            let child = self.tree.state(change.part, &child).await?;
            if matches!(child, State::Present(child) if is_newer(&child.stat)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The journal's copy of what the change replaced, unless that is cut short.
    pub(super) async fn whole_copy(&mut self, change: &Change<'_>) -> Result<Option<Place>> {
        let Some(copy) = change.copy.clone() else { return Ok(None) };
        let size = change.file.before.as_ref().map_or(0, |before| before.size);
        Ok(match self.tree.state_at(copy.clone()).await? {
            State::Present(it) if it.stat.is_file() && it.stat.size < size => None,
            _ => Some(copy),
        })
    }

    pub(super) async fn is_as_left(&mut self, change: &Change<'_>, now: &State) -> Result<bool> {
        let State::Present(thing) = now else {
            return Ok(matches!((now, &change.file.after), (State::Absent, After::Absent)));
        };
        Ok(match &change.file.after {
            After::File { sha256: sha256 @ Some(_), .. } => {
                *sha256 == self.tree.checksum(thing).await?
            }
            // Version 1 has no checksum for a large file or a backup, which it logs once they are whole.
            After::File { sha256: None, origin: None } => {
                thing.stat.is_file() && thing.stat.modified <= change.logged
            }
            After::Folder => thing.stat.is_directory(),
            After::Link { target } => thing.link.as_ref() == Some(target),
            _ => false,
        })
    }

    /// True if the change was never made, or has been taken back already.
    pub(super) async fn is_as_found(&mut self, change: &Change<'_>, now: &State) -> Result<bool> {
        match (now, change.copy.clone()) {
            (State::Absent, _) => Ok(change.file.before.is_none()),
            (State::Present(thing), Some(copy)) => match self.tree.state_at(copy).await? {
                State::Present(copy) => self.tree.are_alike(thing, &copy).await,
                _ => Ok(false),
            },
            _ => Ok(false),
        }
    }

    /// Whether what the change wrote could be had again without this file.
    async fn has_other_copy(
        &mut self,
        change: &Change<'_>,
        path: &str,
        thing: &Thing,
    ) -> Result<bool> {
        let After::File { sha256, origin } = &change.file.after else { return Ok(true) };
        match origin {
            // Version 1 does not say, so any file may be a copy of one that was not kept.
            None => return Ok(!self.left_out.values().any(|it| matches!(it, Obstacle::NotKept))),
            Some(Origin::Generated) => return Ok(false),
            _ if sha256.as_ref().is_some_and(|sha256| self.sent.contains(sha256)) => {
                return Ok(true);
            }
            _ => {}
        }
        for original in change.originals() {
            let real = self.tree.resolve(change.part, original, true).await?;
            let State::Present(original) = self.tree.state(change.part, &real).await? else {
                return Ok(false);
            };
            // After a move, a link or a bind mount often leads from the old place to the new one.
            let is_mounted =
                thing.stat.links == 1 && original.stat.identity() == thing.stat.identity();
            if real == path || is_mounted {
                return Ok(false);
            }
            let is_same = match change.is_copy() {
                true => self.tree.checksum(&original).await? == *sha256,
                false => original.stat.is_file() && original.stat.modified <= thing.stat.modified,
            };
            if !is_same {
                return Ok(false);
            }
            self.originals.insert(real);
        }
        Ok(true)
    }

    pub(super) fn is_first_sight(&self, path: &str) -> bool {
        self.tree.is_as_it_is(path) && !self.compared.contains(path)
    }

    pub(super) async fn compare_attributes(
        &mut self,
        change: &Change<'_>,
        path: &str,
        stat: &Stat,
    ) -> Result<()> {
        let is_due = self.is_first_sight(path) && !self.force;
        self.compared.insert(path.to_owned());
        let differs = |it: &Before| (it.uid, it.gid, it.mode) != (stat.uid, stat.gid, stat.mode);
        let is_newer = change.settled.is_some_and(|settled| stat.changed > settled);
        if is_due && is_newer && change.file.before.as_ref().is_some_and(differs) {
            self.block(path, Obstacle::Attributes);
        }
        // A command of the run may have set them, or a file system that has its own ideas.
        let is_untouched = !change.is_cut_off && stat.changed < change.logged;
        let Some(left) = change.file.left.as_ref().filter(|_| is_due && !is_untouched) else {
            return Ok(());
        };
        let folder = match self.tree.state(change.part, paths::parent(path)).await? {
            State::Present(folder) => Some(folder.stat),
            _ => None,
        };
        if !has_attributes(stat, left, folder.as_ref()) {
            self.block(path, Obstacle::Attributes);
        }
        Ok(())
    }
}
