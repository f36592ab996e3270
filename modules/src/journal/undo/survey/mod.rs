//! Works out how a run's changes to files would be taken back, and which of them safely can be.
//!
//! It goes through the journal backwards over a [`Tree`], so that each entry is compared with the
//! state that the later ones lead back to. A path with an obstacle is left out, and the walk is made
//! again, since other paths may have relied on it.

mod checks;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use converge_host::journal::{After, Before, Kind, Reversal, ReversalKind};
use converge_host::read::Stat;

use super::change::{Change, changes, prefetch};
use super::obstacle::Obstacle;
use super::tree::{Earlier, State, Thing, Tree};
use crate::journal::parts::Part;
use crate::prelude::*;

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

struct Walk<'t, 'a> {
    tree: &'t mut Tree<'a>,
    /// Whether edits are to be overwritten.
    force: bool,
    /// The checksums of what the run sent, which can be sent again.
    sent: &'t HashSet<&'a String>,
    left_out: &'t BTreeMap<String, Obstacle>,
    /// Unless it is empty, all other paths have been taken back already.
    only: &'t [String],
    found: Survey,
    /// Paths that are not as a change left them. An earlier one may explain that, if the later
    /// was never made.
    suspects: BTreeMap<String, Obstacle>,
    /// Paths whose owner and mode have been held against their last change.
    compared: HashSet<String>,
    /// Paths of which a copy is removed on the grounds that they are there.
    originals: BTreeSet<String>,
}

pub(super) async fn survey(parts: &[Part], force: bool, only: &[String]) -> Result<Survey> {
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
        let walk = Walk {
            tree,
            force,
            sent,
            left_out: &left_out,
            only,
            found,
            suspects,
            compared,
            originals,
        };
        let found = walk.through(&changes).await?;
        if found.obstacles.is_empty() {
            return Ok(Survey { obstacles: left_out, ..found });
        }
        left_out.extend(found.obstacles);
    }
}

impl Walk<'_, '_> {
    async fn through(mut self, changes: &[Change<'_>]) -> Result<Survey> {
        for change in changes.iter().rev() {
            let path = self.tree.resolve(change.part, change.path(), false).await?;
            let is_due = |left: &String| [&*path, change.path()].contains(&&**left);
            if !self.only.is_empty()
                && !self.only.iter().any(is_due)
                && self.tree.is_as_it_is(&path)
            {
                continue;
            }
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
            // The old mode may be too open for what it holds by now.
            if !self.force && self.has_newer_content(change, path, thing).await? {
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
        if !is_left && !was_removed {
            if matches!(now, State::Unknown) {
                self.block(path, Obstacle::NotKept);
                return Ok(());
            }
            if !self.force {
                self.suspects.insert(path.to_owned(), Obstacle::Edited);
                return Ok(());
            }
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
        self.take_back(change, path, removal, was_removed).await
    }

    /// `removal` is the step that would take away what is at the path.
    async fn take_back(
        &mut self,
        change: &Change<'_>,
        path: &str,
        removal: ReversalKind,
        was_removed: bool,
    ) -> Result<()> {
        let earlier = match (&change.file.before, self.whole_copy(change).await?) {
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

    fn block(&mut self, path: &str, obstacle: Obstacle) {
        self.found.obstacles.entry(path.to_owned()).or_insert(obstacle);
    }

    fn step(&mut self, change: &Change<'_>, path: &str, kind: ReversalKind) {
        self.found.notified.extend(change.line.notifies.iter().cloned());
        self.found.steps.push((change.part, Reversal { path: path.to_owned(), kind }));
    }
}
