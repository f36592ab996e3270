//! Whether every account on a host may read a file. Only then is its content shown unasked.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use converge_host::read::{Attempt, Query, Read, RealPath, Replies, Stat, StatOf};
use converge_host::write::{FileAction, FileChange, Source};
use converge_host::{Endpoint, Reader};
use parking_lot::Mutex;

use crate::{Effect, paths};

/// The bits by which the group and all others may read a file, and enter a folder.
const READ: u32 = 0o044;
const ENTER: u32 = 0o011;

/// Each host's paths that earlier tasks have opened up, or filled from a private file. After a dry
/// run's tasks they only seem public.
static WERE_PRIVATE: LazyLock<Mutex<HashMap<Endpoint, HashSet<String>>>> =
    LazyLock::new(Mutex::default);

/// Keeps what is private now so for the rest of the run. `is_copy` says that the content of the
/// written files is taken from others, which are not known to be public.
pub fn remember(host: &Reader, effects: &[Effect], is_copy: bool) {
    for change in changes(effects) {
        let is_copied = matches!(&change.action, FileAction::Write(write)
            if is_copy || matches!(write.content, Source::Host(_)));
        if is_copied || change.before.as_ref().is_some_and(|stat| !is_open(stat)) {
            let path = paths::without_final_slash(&change.path).to_owned();
            WERE_PRIVATE.lock().entry(host.endpoint().clone()).or_default().insert(path);
        }
    }
}

fn was_private(host: &Reader, file: &str) -> bool {
    let all = WERE_PRIVATE.lock();
    let Some(own) = all.get(host.endpoint()) else { return false };
    paths::lineage(file).into_iter().any(|path| own.contains(path))
}

/// The files whose content the effects hold for a diff.
pub fn written(effects: &[Effect]) -> Vec<&str> {
    let has_content = |change: &&FileChange| match &change.action {
        FileAction::Write(write) => matches!(write.content, Source::Bytes(_)),
        _ => false,
    };
    changes(effects).filter(has_content).map(|change| change.path.as_str()).collect()
}

/// Those of the files that are public both before and after the effects. In doubt one is not.
pub async fn public(host: &Reader, files: &[&str], effects: &[Effect]) -> BTreeSet<String> {
    let judge = async { host.read(Ways::to(files)).await?.public(host, files, effects).await };
    judge.await.unwrap_or_default()
}

/// Those of the [`written`] files that are public, if all `sources` of their content are too.
pub async fn public_copies(
    host: &Reader,
    effects: &[Effect],
    sources: &[String],
) -> BTreeSet<String> {
    let mut files = written(effects);
    if files.is_empty() {
        return BTreeSet::new();
    }
    files.extend(sources.iter().map(String::as_str));
    let public = public(host, &files, effects).await;
    if sources.iter().all(|source| public.contains(source)) { public } else { BTreeSet::new() }
}

/// A query for some files and all the folders above them.
pub struct Ways(BTreeSet<String>);

impl Ways {
    pub fn to(files: &[&str]) -> Self {
        Self(files.iter().flat_map(|file| paths::lineage(file)).map(String::from).collect())
    }

    fn stats(&self) -> Vec<Attempt<StatOf>> {
        self.0.iter().map(|path| Attempt(StatOf::path(path))).collect()
    }
}

impl Query for Ways {
    type Answer = Seen;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.stats().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Seen> {
        let answers = self.0.iter().cloned().zip(self.stats().answer(replies)?);
        Ok(Seen(answers.filter_map(|(path, stat)| Some((path, stat.ok()?))).collect()))
    }
}

/// What is at each path that could be looked at.
pub struct Seen(HashMap<String, Option<Stat>>);

impl Seen {
    /// As [`public`]. It asks the host again only about links and relative paths.
    pub async fn public(
        &self,
        host: &Reader,
        files: &[&str],
        effects: &[Effect],
    ) -> converge_host::Result<BTreeSet<String>> {
        let (umask, mut planned) = (host.login().await?.umask, HashMap::new());
        for change in changes(effects) {
            *planned.entry(change.path.as_str()).or_insert(true) &= stays_open(change, umask);
        }
        let is_passable = |path| match (self.0.get(path), planned.get(path)) {
            (Some(Some(stat)), None | Some(true)) => stat.is_link() || is_open(stat),
            (Some(None), Some(true)) => true,
            _ => false,
        };
        let open = files.iter().filter(|file| paths::lineage(file).into_iter().all(is_passable));
        let open = open.filter(|file| !was_private(host, file));
        let (mut public, indirect): (Vec<&str>, Vec<&str>) =
            open.partition(|file| self.is_direct(file));

        let query: Vec<_> = indirect.iter().map(|file| RealPath((*file).into())).collect();
        let real = host.read(query).await?;
        let real_files: Vec<_> = real.iter().flatten().map(String::as_str).collect();
        let beyond = host.read(Ways::to(&real_files)).await?;
        for (file, real) in indirect.into_iter().zip(&real) {
            if real
                .as_ref()
                .is_some_and(|real| beyond.has_no_obstacle(real) && !was_private(host, real))
            {
                public.push(file);
            }
        }
        Ok(public.into_iter().map(String::from).collect())
    }

    /// Whether the path names all the folders above the file.
    fn is_direct(&self, file: &str) -> bool {
        let is_link = |path| matches!(self.0.get(path), Some(Some(stat)) if stat.is_link());
        file.starts_with('/') && !paths::lineage(file).into_iter().any(is_link)
    }

    fn has_no_obstacle(&self, file: &str) -> bool {
        let is_passable = |path| self.0.get(path).is_some_and(|stat| stat.iter().all(is_open));
        paths::lineage(file).into_iter().all(is_passable)
    }
}

fn changes(effects: &[Effect]) -> impl Iterator<Item = &FileChange> {
    effects.iter().filter_map(|effect| match effect {
        Effect::File(change) => Some(change),
        _ => None,
    })
}

fn is_open(stat: &Stat) -> bool {
    allows(stat.mode, stat.is_directory())
}

fn allows(mode: u32, is_folder: bool) -> bool {
    let needed = if is_folder { ENTER } else { READ };
    mode & needed == needed
}

fn stays_open(change: &FileChange, umask: u32) -> bool {
    let before = change.before.as_ref();
    let (wanted, is_folder) = match &change.action {
        // The old content may have been read through the link that is replaced.
        FileAction::Write(write)
            if write.previous.is_some() && before.is_some_and(Stat::is_link) =>
        {
            return false;
        }
        FileAction::Write(write) => (write.attributes.mode, false),
        FileAction::MakeDirectory(attributes) => (attributes.mode, true),
        FileAction::SetAttributes(attributes) => {
            (attributes.mode, before.is_some_and(Stat::is_directory))
        }
        FileAction::SetTimes { .. } => return true,
        FileAction::Symlink { .. } | FileAction::HardLink { .. } | FileAction::Remove => {
            return false;
        }
    };
    let kept = before.filter(|stat| !stat.is_link()).map(|stat| stat.mode);
    before.is_none_or(is_open) && allows(wanted.or(kept).unwrap_or(!umask), is_folder)
}
