//! Works out how a run's changes to files would be taken back, and which of them safely can be.
//!
//! It goes through the journal backwards over a [`Tree`], so that each entry is compared with the
//! state that the later ones lead back to. A path with an obstacle is left out, and the walk is made
//! again, since other paths may have relied on it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use converge_host::journal::{
    After, Before, Entry, FileEntry, Kind, Line, Origin, Reversal, ReversalKind,
};
use converge_host::read::{RealPath, Stat, StatOf};

use super::obstacle::Obstacle;
use super::tree::{Earlier, Place, State, Thing, Tree};
use crate::files::paths;
use crate::journal::parts::{self, Part};
use crate::prelude::*;

const SET_GROUP_ID: u32 = 0o2000;

#[derive(Default)]
pub(super) struct Survey {
    /// Each with the place of the part whose account takes it.
    pub steps: Vec<(usize, Reversal)>,
    /// The paths that stay as they are.
    pub obstacles: BTreeMap<String, Obstacle>,
    /// What is at the paths of the steps now.
    pub now: BTreeMap<String, Stat>,
    /// The handlers' names that the changes which are taken back had notified.
    pub notified: HashSet<String>,
}

/// One entry of the journal.
struct Change<'a> {
    part: usize,
    line: &'a Line,
    file: &'a FileEntry,
    /// Without the links that led to it then, if the journal has that.
    real: Option<String>,
    copy: Option<Place>,
    /// When the part's log was last written, by the host's clock.
    logged: f64,
    is_cut_off: bool,
}

struct Walk<'t, 'a> {
    tree: &'t mut Tree<'a>,
    /// Whether edits are to be overwritten.
    force: bool,
    /// The checksums of what the run sent, which can be sent again.
    sent: &'t HashSet<&'a String>,
    left_out: &'t BTreeMap<String, Obstacle>,
    found: Survey,
    /// Paths that are not as a change left them. An earlier one may explain that, if the later
    /// was never made.
    suspects: BTreeMap<String, Obstacle>,
    /// Paths whose owner and mode have been held against their last change.
    compared: HashSet<String>,
    /// Paths of which a copy is removed on the grounds that they are there.
    originals: BTreeSet<String>,
}

pub(super) async fn survey(parts: &[Part], force: bool) -> Result<Survey> {
    let changes = changes(parts).await?;
    let sent = changes.iter().filter_map(Change::sent_checksum).collect();
    let (mut tree, mut left_out) = (Tree::new(parts), BTreeMap::new());
    for (index, part) in parts.iter().enumerate() {
        prefetch(&mut tree, index, part, &changes).await?;
    }
    loop {
        tree.reset();
        let (found, suspects, compared, originals) = Default::default();
        let (tree, sent) = (&mut tree, &sent);
        let walk =
            Walk { tree, force, sent, left_out: &left_out, found, suspects, compared, originals };
        let found = walk.through(&changes).await?;
        if found.obstacles.is_empty() {
            return Ok(Survey { obstacles: left_out, ..found });
        }
        left_out.extend(found.obstacles);
    }
}

async fn changes(parts: &[Part]) -> Result<Vec<Change<'_>>> {
    let mut times = Vec::new();
    for part in parts {
        times.push(part.host.read(StatOf::path(part.run.log())).await?.map(|log| log.modified));
    }
    let mut changes = Vec::new();
    for (part, line) in parts::merged(parts) {
        let (Entry::File(file), run) = (&line.entry, &parts[part].run) else { continue };
        let copy = run.copy_of(line).map(|path| Place { part, path });
        let (logged, is_cut_off) = (times[part].unwrap_or(0.0), run.is_cut_off());
        let name = paths::name(paths::without_final_slash(&file.path));
        let real = run.place_of(line).filter(|_| ![".", ".."].contains(&name));
        let real = real.map(|folder| paths::join(folder, name));
        changes.push(Change { part, line, file, real, copy, logged, is_cut_off });
    }
    Ok(changes)
}

/// Asks for nearly all that the walk will want to know, which would else cost a round trip each.
async fn prefetch(
    tree: &mut Tree<'_>,
    index: usize,
    part: &Part,
    changes: &[Change<'_>],
) -> Result<()> {
    let (mut named, mut copies) = (Vec::new(), Vec::new());
    for change in changes.iter().filter(|change| change.part == index) {
        let has_content = matches!(change.file.after, After::File { .. });
        named.push((paths::without_final_slash(change.path()), has_content));
        named.extend(change.originals().iter().map(|path| (&**path, change.is_copy())));
        copies.extend(change.copy.iter().map(|copy| copy.path.clone()));
    }
    let folders: BTreeSet<_> = named.iter().map(|(path, _)| paths::parent(path)).collect();
    let queries: Vec<_> = folders.iter().map(|folder| RealPath((*folder).into())).collect();
    let real: BTreeMap<_, _> = folders.into_iter().zip(part.host.read(queries).await?).collect();
    let (mut to_look, mut to_hash) = (BTreeSet::new(), Vec::new());
    for (path, has_content) in named {
        let folder = real[paths::parent(path)].as_deref().unwrap_or(paths::parent(path));
        let resolved = paths::join(folder, paths::name(path));
        let lineages = [paths::lineage(paths::parent(path)), paths::lineage(&resolved)];
        to_look.extend(lineages.concat().into_iter().map(String::from));
        to_hash.extend(has_content.then_some(resolved));
    }
    tree.prefetch(index, &Vec::from_iter(to_look), false).await?;
    tree.prefetch(index, &[to_hash, copies].concat(), true).await
}

impl<'a> Change<'a> {
    fn path(&self) -> &str {
        self.real.as_deref().unwrap_or(&self.file.path)
    }

    fn sent_checksum(&self) -> Option<&'a String> {
        match &self.file.after {
            After::File { sha256, origin: Some(Origin::Controller) } => sha256.as_ref(),
            _ => None,
        }
    }

    fn originals(&self) -> &'a [String] {
        match &self.file.after {
            After::File { origin: Some(Origin::Copy(path)), .. } => std::slice::from_ref(path),
            After::File { origin: Some(Origin::Archive(members)), .. } => members,
            _ => &[],
        }
    }

    fn is_copy(&self) -> bool {
        matches!(self.file.after, After::File { origin: Some(Origin::Copy(_)), .. })
    }
}

impl Walk<'_, '_> {
    async fn through(mut self, changes: &[Change<'_>]) -> Result<Survey> {
        for change in changes.iter().rev() {
            let path = self.tree.resolve(change.part, change.path(), false).await?;
            if let Some(real) = change.real.as_ref().filter(|real| **real != path) {
                if !self.left_out.contains_key(real) {
                    self.block(real, Obstacle::Diverted);
                }
                continue;
            }
            if self.left_out.contains_key(&path) || self.tree.is_in_unknown_folder(&path) {
                continue;
            }
            let now = self.tree.state(change.part, &path).await?;
            match (now, &change.file.before, &change.file.after) {
                (State::Unreadable(error), ..) => self.block(&path, Obstacle::Unreadable(error)),
                (now, None, After::Folder) => self.replacement(change, &path, now).await?,
                (now, _, after) if after.replaces() => self.replacement(change, &path, now).await?,
                (State::Present(thing), Some(before), _) => {
                    self.adjustment(change, &path, &thing, before).await?;
                }
                (State::Absent, Some(_), _) if !self.force => {
                    _ = self.suspects.insert(path, Obstacle::Edited);
                }
                // The attributes of something that was new.
                _ => _ = self.compared.insert(path),
            }
        }
        let not_kept = self.tree.not_kept().map(|path| (path.clone(), Obstacle::NotKept));
        self.found.obstacles.extend(self.suspects.into_iter().chain(not_kept));
        for (_, Reversal { path, .. }) in &self.found.steps {
            self.found.now.extend(self.tree.stat_now(path).map(|now| (path.clone(), now.clone())));
        }
        Ok(self.found)
    }

    /// A change of owner, mode or times.
    async fn adjustment(
        &mut self,
        change: &Change<'_>,
        path: &str,
        thing: &Thing,
        before: &Before,
    ) -> Result<()> {
        let stat = &thing.stat;
        if Kind::of(stat) != before.kind {
            self.suspects.insert(path.to_owned(), Obstacle::Edited);
            return Ok(());
        }
        if change.file.after == After::Times {
            self.step(change, path, ReversalKind::Times(before.clone()));
            return Ok(());
        }
        if self.is_first_sight(path) {
            if (stat.uid, stat.gid, stat.mode) == (before.uid, before.gid, before.mode) {
                return Ok(());
            }
            // The old mode may be too open for what the file holds by now.
            if stat.is_file() && stat.modified > change.logged && !self.force {
                self.block(path, Obstacle::Edited);
            }
        }
        self.compare_attributes(change, path, stat).await?;
        self.step(change, path, ReversalKind::Attributes(before.clone()));
        Ok(())
    }

    /// A change that made, replaced or removed what is at the path.
    async fn replacement(&mut self, change: &Change<'_>, path: &str, now: State) -> Result<()> {
        let is_relied_on = self.originals.iter().any(|it| Path::new(it).starts_with(path));
        let was_removed = self.tree.was_removed(path) && !is_relied_on;
        let is_left = self.is_as_left(change, &now).await?;
        if !is_left && self.is_as_found(change, &now).await? {
            self.suspects.remove(path);
            return Ok(());
        }
        match now {
            _ if is_left || was_removed => {}
            State::Unknown => return Ok(self.block(path, Obstacle::NotKept)),
            _ if self.force => {}
            _ => return Ok(_ = self.suspects.insert(path.to_owned(), Obstacle::Edited)),
        }
        self.suspects.remove(path);
        let mut removal = ReversalKind::Remove;
        match &now {
            State::Present(thing) if was_removed && thing.stat.is_directory() => {
                removal = ReversalKind::RemoveCopy;
            }
            State::Present(thing) if !was_removed => self.vet(change, path, thing).await?,
            _ => {}
        }
        let was_removed = was_removed || is_left && change.file.after == After::Absent;
        let earlier = match (&change.file.before, change.copy.clone()) {
            (None, _) => {
                self.step(change, path, removal);
                Earlier::Absent
            }
            (Some(before), Some(copy)) => {
                if matches!(removal, ReversalKind::RemoveCopy) {
                    self.step(change, path, removal);
                }
                let (kept, before) = (copy.path.clone(), before.clone());
                self.step(change, path, ReversalKind::PutBack { copy: kept, before });
                Earlier::Kept { copy, was_removed }
            }
            (Some(_), None) => Earlier::NotKept { was_removed },
        };
        self.tree.take_back(path, earlier);
        Ok(())
    }

    /// Looks for reasons not to take away what is at the path.
    async fn vet(&mut self, change: &Change<'_>, path: &str, thing: &Thing) -> Result<()> {
        self.compare_attributes(change, path, &thing.stat).await?;
        let stays_a_folder = change.file.before.as_ref().is_some_and(|it| it.kind == Kind::Folder);
        if thing.stat.is_directory() && !stays_a_folder {
            match self.tree.children(path, thing).await {
                Ok(children) if children.is_empty() => {}
                Ok(children) => self.block(path, Obstacle::Holds(children)),
                Err(failure) if failure.unreachable => return Err(failure),
                Err(failure) => self.block(path, Obstacle::Unreadable(failure.message.clone())),
            }
        }
        if thing.stat.is_file() && !self.has_other_copy(change, thing).await? {
            self.block(path, Obstacle::LastCopy);
        }
        Ok(())
    }

    async fn is_as_left(&mut self, change: &Change<'_>, now: &State) -> Result<bool> {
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
    async fn is_as_found(&mut self, change: &Change<'_>, now: &State) -> Result<bool> {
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
    async fn has_other_copy(&mut self, change: &Change<'_>, thing: &Thing) -> Result<bool> {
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
            let path = self.tree.resolve(change.part, original, true).await?;
            let State::Present(original) = self.tree.state(change.part, &path).await? else {
                return Ok(false);
            };
            let is_same = match change.is_copy() {
                true => self.tree.checksum(&original).await? == *sha256,
                false => original.stat.is_file() && original.stat.modified <= thing.stat.modified,
            };
            if !is_same {
                return Ok(false);
            }
            self.originals.insert(path);
        }
        Ok(true)
    }

    fn is_first_sight(&self, path: &str) -> bool {
        self.tree.is_as_it_is(path) && !self.compared.contains(path)
    }

    async fn compare_attributes(
        &mut self,
        change: &Change<'_>,
        path: &str,
        stat: &Stat,
    ) -> Result<()> {
        let is_due = self.is_first_sight(path) && !self.force;
        self.compared.insert(path.to_owned());
        // A command of the run may have set them, or a file system that has its own ideas.
        let is_untouched = !change.is_cut_off && stat.changed < change.logged;
        let Some(left) = change.file.left.as_ref().filter(|_| is_due && !is_untouched) else {
            return Ok(());
        };
        let is = |wanted: &Option<String>, number: u32, name: &Option<String>| {
            wanted.as_ref().is_none_or(|it| *it == number.to_string() || Some(it) == name.as_ref())
        };
        // Something new takes the group of a folder that has this bit, and a new folder the bit.
        let inherits = match self.tree.state(change.part, paths::parent(path)).await? {
            State::Present(folder) => {
                folder.stat.mode & SET_GROUP_ID != 0 && folder.stat.gid == stat.gid
            }
            _ => false,
        };
        let inherited = if inherits && stat.is_directory() { SET_GROUP_ID } else { 0 };
        let has_mode = |mode: u32| stat.is_link() || mode | inherited == stat.mode | inherited;
        if !is(&left.owner, stat.uid, &stat.owner)
            || !(is(&left.group, stat.gid, &stat.group) || inherits)
            || !left.mode.is_none_or(has_mode)
        {
            self.block(path, Obstacle::Attributes);
        }
        Ok(())
    }

    fn block(&mut self, path: &str, obstacle: Obstacle) {
        self.found.obstacles.entry(path.to_owned()).or_insert(obstacle);
    }

    fn step(&mut self, change: &Change<'_>, path: &str, kind: ReversalKind) {
        self.found.notified.extend(change.line.notifies.iter().cloned());
        self.found.steps.push((change.part, Reversal { path: path.to_owned(), kind }));
    }
}
