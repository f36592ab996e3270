//! A host's files as they would be once some of a run's changes have been taken back.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use converge_host::read::{Algorithm, Attempt, Digest, Entries, Inspect, Inspected, Stat};

use crate::files::paths;
use crate::journal::parts::Part;
use crate::prelude::*;

const MOST_LINKS: usize = 40;

pub(super) struct Tree<'a> {
    parts: &'a [Part],
    /// What the host has said, by path.
    looks: HashMap<String, Result<Inspected, String>>,
    checksums: HashMap<String, Option<String>>,
    /// By real path. An entry also decides all below it that has no entry of its own.
    earlier: BTreeMap<String, Earlier>,
}

/// What the run found at a path.
#[derive(Clone)]
pub(super) enum Earlier {
    Absent,
    Kept { copy: Place, was_removed: bool },
    NotKept { was_removed: bool },
}

/// A path on the host, and the part whose account is to read it.
#[derive(Clone)]
pub(super) struct Place {
    pub part: usize,
    pub path: String,
}

pub(super) enum State {
    Absent,
    /// No copy of it was kept.
    Unknown,
    Unreadable(String),
    Present(Box<Thing>),
}

pub(super) struct Thing {
    pub stat: Stat,
    pub link: Option<String>,
    /// Where it lies now: at its own path, or in the journal.
    pub place: Place,
}

impl<'a> Tree<'a> {
    pub fn new(parts: &'a [Part]) -> Self {
        let (looks, checksums, earlier) = Default::default();
        Self { parts, looks, checksums, earlier }
    }

    /// Goes back to the host as it is.
    pub fn reset(&mut self) {
        self.earlier.clear();
    }

    pub fn take_back(&mut self, path: &str, earlier: Earlier) {
        let below: Vec<_> = self.below(path).cloned().collect();
        for inner in below {
            self.earlier.remove(&inner);
        }
        self.earlier.insert(path.to_owned(), earlier);
    }

    /// Whether the run went on to remove what is at the path, so that it is nobody's any more.
    pub fn was_removed(&self, path: &str) -> bool {
        match self.deciding(path) {
            Some((_, Earlier::Kept { was_removed, .. } | Earlier::NotKept { was_removed })) => {
                *was_removed
            }
            _ => false,
        }
    }

    /// Whether nothing at or above the path has been taken back.
    pub fn is_as_it_is(&self, path: &str) -> bool {
        self.deciding(path).is_none()
    }

    pub fn is_in_unknown_folder(&self, path: &str) -> bool {
        matches!(self.deciding(paths::parent(path)), Some((_, Earlier::NotKept { .. })))
    }

    pub fn not_kept(&self) -> impl Iterator<Item = &String> {
        let is_lost = |(_, earlier): &(_, &Earlier)| matches!(earlier, Earlier::NotKept { .. });
        self.earlier.iter().filter(is_lost).map(|(path, _)| path)
    }

    /// What is at the path now, if the host has been asked.
    pub fn stat_now(&self, path: &str) -> Option<&Stat> {
        self.looks.get(path)?.as_ref().ok()?.stat.as_ref()
    }

    /// Asks about many real paths in one round trip for each account.
    pub async fn prefetch(&mut self, part: usize, paths: &[String], hashes: bool) -> Result<()> {
        let mut by_part = BTreeMap::<usize, BTreeSet<String>>::new();
        for place in paths.iter().filter_map(|path| self.locate(part, path).ok()) {
            by_part.entry(place.part).or_default().insert(place.path);
        }
        for (part, paths) in by_part {
            self.fetch(part, paths, hashes).await?;
        }
        Ok(())
    }

    pub async fn state(&mut self, part: usize, path: &str) -> Result<State> {
        match self.locate(part, path) {
            Ok(place) => self.state_at(place).await,
            Err(state) => Ok(state),
        }
    }

    pub async fn state_at(&mut self, place: Place) -> Result<State> {
        self.fetch(place.part, [place.path.clone()].into(), false).await?;
        Ok(match self.looks.get(&place.path).cloned() {
            Some(Ok(Inspected { stat: Some(stat), link })) => {
                State::Present(Box::new(Thing { stat, link: link.map(|link| link.text), place }))
            }
            Some(Err(error)) => State::Unreadable(error),
            _ => State::Absent,
        })
    }

    /// `None` unless it is a regular file that can be read.
    pub async fn checksum(&mut self, Thing { stat, place, .. }: &Thing) -> Result<Option<String>> {
        self.fetch(place.part, [place.path.clone()].into(), true).await?;
        Ok(self.checksums.get(&place.path).cloned().flatten().filter(|_| stat.is_file()))
    }

    /// The path without the links that lead to it. With `follow`, also without one at its end.
    pub async fn resolve(&mut self, part: usize, path: &str, follow: bool) -> Result<String> {
        let names = |path: &str| -> Vec<String> {
            path.rsplit('/').filter(|name| !["", "."].contains(name)).map(String::from).collect()
        };
        let (mut real, mut rest, mut links) = ("/".to_owned(), names(path), 0);
        while let Some(name) = rest.pop() {
            let next = match &*name {
                ".." => paths::parent(&real).to_owned(),
                _ => paths::join(&real, &name),
            };
            if (follow || !rest.is_empty())
                && links < MOST_LINKS
                && let State::Present(thing) = self.state(part, &next).await?
                && let Some(target) = thing.link
            {
                links += 1;
                rest.extend(names(&target));
                real = if target.starts_with('/') { "/".into() } else { real };
            } else {
                real = next;
            }
        }
        Ok(real)
    }

    /// The real paths of what a folder holds directly.
    pub async fn children(&mut self, path: &str, folder: &Thing) -> Result<Vec<String>> {
        let Place { part, path: place } = folder.place.clone();
        let listing = Entries { path: place, depth: Some(1), follow: false };
        let entries = self.parts[part].host.read(listing).await?;
        let mut children: BTreeSet<_> =
            entries.iter().map(|entry| paths::join(path, &entry.path)).collect();
        children.extend(self.below(path).filter(|inner| paths::parent(inner) == path).cloned());
        children.retain(|child| !matches!(self.earlier.get(child), Some(Earlier::Absent)));
        Ok(children.into_iter().collect())
    }

    /// Whether two things have the same content. For folders, that is all that they hold.
    pub async fn are_alike(&mut self, one: &Thing, other: &Thing) -> Result<bool> {
        if one.stat.kind != other.stat.kind || one.link != other.link {
            return Ok(false);
        }
        if one.stat.is_directory() {
            return self.hold_the_same(&one.place, &other.place).await;
        }
        let checksum = self.checksum(one).await?;
        Ok(!one.stat.is_file() || checksum.is_some() && checksum == self.checksum(other).await?)
    }

    async fn hold_the_same(&mut self, one: &Place, other: &Place) -> Result<bool> {
        let mut sides = Vec::new();
        for Place { part, path } in [one, other] {
            let listing = Entries { path: path.clone(), depth: None, follow: false };
            let Ok(entries) = self.parts[*part].host.read(Attempt(listing)).await? else {
                return Ok(false);
            };
            sides.push(entries);
        }
        let names = |side: usize| sides[side].iter().map(|entry| &entry.path);
        if !names(0).eq(names(1)) {
            return Ok(false);
        }
        for place in [one, other] {
            let inner = names(0).map(|name| paths::join(&place.path, name)).collect();
            self.fetch(place.part, inner, true).await?;
        }
        let content = |place: &Place, name: &str| {
            let path = paths::join(&place.path, name);
            let Inspected { stat, link } = self.looks.get(&path)?.as_ref().ok()?;
            let stat = stat.as_ref()?;
            let checksum = if stat.is_file() { self.checksums.get(&path)?.clone() } else { None };
            Some((stat.kind, link.as_ref().map(|link| link.text.clone()), checksum))
        };
        Ok(names(0)
            .all(|name| content(one, name).is_some_and(|it| Some(it) == content(other, name))))
    }

    fn below(&self, path: &str) -> impl Iterator<Item = &String> {
        let start = paths::join(path, "");
        let from_there = self.earlier.range(start.clone()..).map(|(inner, _)| inner);
        from_there.take_while(move |inner| inner.starts_with(&start))
    }

    fn deciding<'p>(&self, path: &'p str) -> Option<(&'p str, &Earlier)> {
        let mut upwards = paths::lineage(path).into_iter().rev();
        upwards.find_map(|above| Some((above, self.earlier.get(above)?)))
    }

    /// Where to look for a real path. Fails with its state if there is no need to look.
    fn locate(&self, part: usize, path: &str) -> Result<Place, State> {
        match self.deciding(path) {
            None => Ok(Place { part, path: path.to_owned() }),
            Some((_, Earlier::Absent)) => Err(State::Absent),
            Some((_, Earlier::NotKept { .. })) => Err(State::Unknown),
            Some((above, Earlier::Kept { copy, .. })) => Ok(Place {
                part: copy.part,
                path: format!("{}{}", copy.path, &path[above.len()..]),
            }),
        }
    }

    /// One account may be able to read what another could not, so an error is asked about again.
    async fn fetch(&mut self, part: usize, paths: BTreeSet<String>, hashes: bool) -> Result<()> {
        let unseen = |path: &&String| self.looks.get(*path).is_none_or(Result::is_err);
        let to_look: Vec<_> = paths.iter().filter(unseen).cloned().collect();
        let unhashed = |path: &&String| hashes && !self.checksums.contains_key(*path);
        let to_hash: Vec<_> = paths.iter().filter(unhashed).cloned().collect();
        let looks: Vec<_> = to_look.iter().map(|path| Attempt(Inspect(path.clone()))).collect();
        let digest = |path: &String| Attempt(Digest(path.clone(), Algorithm::Sha256));
        let digests: Vec<_> = to_hash.iter().map(digest).collect();
        let (looks, digests) = self.parts[part].host.read((looks, digests)).await?;
        let looks = looks.into_iter().map(|look| look.map_err(|error| error.to_string()));
        self.looks.extend(to_look.into_iter().zip(looks));
        let digests = digests.into_iter().map(|digest| digest.ok().flatten());
        self.checksums.extend(to_hash.into_iter().zip(digests));
        Ok(())
    }
}
