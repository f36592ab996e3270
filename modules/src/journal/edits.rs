//! Holds what runs last left at a path against what is there now.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;

use converge_host::Reader;
use converge_host::journal::{After, Entry, FileEntry, Kind, Left, Line, Run};
use converge_host::read::{Algorithm, Attempt, Digest, Inspect, Inspected, Stat, StatOf};

use super::parts::{self, Part};
use super::summary::Summary;
use crate::files::paths;
use crate::prelude::*;

const SET_GROUP_ID: u32 = 0o2000;

/// One change to one path.
#[derive(Clone)]
pub(super) struct Touch<'a> {
    pub run: &'a Summary<'a>,
    pub part: &'a Part,
    pub line: &'a Line,
    pub file: &'a FileEntry,
    /// Without the links that led to it.
    pub path: String,
    pub is_undone: bool,
}

/// What a path should be like.
#[derive(Clone)]
pub(super) struct Expected<'a> {
    /// The last change that made, replaced or removed it.
    pub written: Option<&'a Touch<'a>>,
    /// That, or a later one to its owner or mode.
    pub last: &'a Touch<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Difference {
    Content,
    Attributes,
    /// By another kind of thing, or a link by another.
    Replaced,
    Removed,
    Recreated,
    Unreadable(String),
}

/// When each log was last written, by the host's clock.
#[derive(Default)]
pub(super) struct LogTimes(BTreeMap<String, f64>);

/// Oldest first.
pub(super) fn touches<'a>(runs: &'a [Summary<'a>]) -> Vec<Touch<'a>> {
    let mut touches = Vec::new();
    for run in runs {
        let (is_undone, spared) = (run.is_undone(), parts::left_over(run.parts, true));
        for (part, line) in parts::merged(run.parts) {
            let (Entry::File(file), part) = (&line.entry, &run.parts[part]) else { continue };
            let path = parts::real_path(&part.run, line, file);
            let path = path.unwrap_or_else(|| paths::without_final_slash(&file.path).into());
            let is_undone = is_undone && !spared.contains(&path);
            // Anything else comes from a damaged log.
            if path.starts_with('/') && !path.contains('\0') {
                touches.push(Touch { run, part, line, file, path, is_undone });
            }
        }
    }
    touches.sort_by_key(|touch| touch.line.at);
    touches
}

/// By path, what the changes that still stand have left.
pub(super) fn expectations<'a>(touches: &'a [Touch<'a>]) -> BTreeMap<&'a str, Expected<'a>> {
    let mut all = BTreeMap::<&str, Expected>::new();
    for touch in touches.iter().filter(|it| !it.is_undone && it.file.after != After::Times) {
        let written = match touch.file.after {
            After::Attributes => all.get(&*touch.path).and_then(|earlier| earlier.written),
            _ => Some(touch),
        };
        if touch.clears_folder() {
            all.retain(|path, _| !touch.is_above(path));
        }
        all.insert(&touch.path, Expected { written, last: touch });
    }
    all
}

impl Touch<'_> {
    /// Whether it took a folder away, with all that was in it.
    pub fn clears_folder(&self) -> bool {
        let was_folder = self.file.before.as_ref().is_some_and(|it| it.kind == Kind::Folder);
        was_folder && self.file.after.replaces()
    }

    pub fn is_above(&self, path: &str) -> bool {
        path.strip_prefix(&self.path).is_some_and(|rest| rest.starts_with('/'))
    }
}

impl Expected<'_> {
    pub fn path(&self) -> &str {
        &self.last.path
    }

    pub fn after(&self) -> &After {
        &self.written.unwrap_or(self.last).file.after
    }

    /// What [`Self::compare`] needs besides the path's own state.
    pub fn details(&self, now: &Inspected) -> Attempt<(Option<Digest>, StatOf)> {
        let has_checksum = matches!(self.after(), After::File { sha256: Some(_), .. });
        let is_file = has_checksum && now.stat.as_ref().is_some_and(Stat::is_file);
        let digest = is_file.then(|| Digest(self.path().into(), Algorithm::Sha256));
        Attempt((digest, StatOf::target(paths::parent(self.path()))))
    }

    pub fn compare(
        &self,
        now: &Inspected,
        checksum: Option<&String>,
        folder: Option<&Stat>,
    ) -> Option<Difference> {
        let Some(stat) = &now.stat else {
            return (*self.after() != After::Absent).then_some(Difference::Removed);
        };
        let link = now.link.as_ref().map(|link| &link.text);
        match self.after() {
            After::Absent => Some(Difference::Recreated),
            After::File { .. } if !stat.is_file() => Some(Difference::Replaced),
            After::Folder if !stat.is_directory() => Some(Difference::Replaced),
            After::Link { target } if link != Some(target) => Some(Difference::Replaced),
            After::File { sha256: Some(sha256), .. } if checksum != Some(sha256) => {
                Some(Difference::Content)
            }
            _ => {
                let left = self.last.file.left.as_ref();
                left.filter(|it| !has_attributes(stat, it, folder)).map(|_| Difference::Attributes)
            }
        }
    }
}

/// Something new takes the group of a folder that has the set-group-id bit, and a new folder the bit.
pub(super) fn has_attributes(stat: &Stat, left: &Left, folder: Option<&Stat>) -> bool {
    let is = |wanted: &Option<String>, number: u32, name: &Option<String>| {
        wanted.as_ref().is_none_or(|it| *it == number.to_string() || Some(it) == name.as_ref())
    };
    let inherits = folder.is_some_and(|it| it.mode & SET_GROUP_ID != 0 && it.gid == stat.gid);
    let inherited = if inherits && stat.is_directory() { SET_GROUP_ID } else { 0 };
    let has_mode = |mode: u32| stat.is_link() || mode | inherited == stat.mode | inherited;
    is(&left.owner, stat.uid, &stat.owner)
        && (is(&left.group, stat.gid, &stat.group) || inherits)
        && left.mode.is_none_or(has_mode)
}

impl Difference {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Content => "content",
            Self::Attributes => "attributes",
            Self::Replaced => "replaced",
            Self::Removed => "removed",
            Self::Recreated => "recreated",
            Self::Unreadable(_) => "unreadable",
        }
    }
}

impl LogTimes {
    /// One request as one account, for the times of its logs and the state of these paths.
    pub async fn read_with(
        &mut self,
        host: &Reader,
        parts: &[&Part],
        paths: impl Iterator<Item = &str>,
    ) -> Result<Vec<converge_host::Result<Inspected>>> {
        let logs = Vec::from_iter(parts.iter().map(|it| Attempt(StatOf::path(it.run.log()))));
        let paths = Vec::from_iter(paths.map(|path| Attempt(Inspect(path.into()))));
        let (logs, found) = host.read((logs, paths)).await?;
        for (part, log) in parts.iter().zip(logs) {
            self.0.extend(log.ok().flatten().map(|log| (part.run.folder.clone(), log.modified)));
        }
        Ok(found)
    }

    /// A moment of the controller's on the host's clock, going by when the last line arrived.
    fn on_host(&self, part: &Part, at: u64) -> Option<f64> {
        let (written, last) = (self.0.get(&part.run.folder)?, part.run.lines.last()?.at);
        Some(written + (at as f64 - last as f64) / 1e6)
    }

    /// When the run that wrote the line stopped working.
    pub fn end_after(&self, part: &Part, line: &Line) -> Option<f64> {
        let is_end = |it: &&Line| it.at > line.at && matches!(it.entry, Entry::Finished(_));
        let end = part.run.lines.iter().find(is_end).unwrap_or(line);
        self.on_host(part, end.at)
    }

    /// The tasks after the line `since` that may have changed a path at this time without naming it:
    /// commands, packages and those with `no_log`.
    pub fn suspects<'a>(
        &self,
        runs: &'a [Summary<'a>],
        since: u64,
        time: f64,
    ) -> Vec<(&'a Summary<'a>, &'a Line)> {
        let mut suspects = Vec::new();
        for run in runs {
            let start = Run::start_of(run.id).and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            let start = start.map_or(u64::MAX, |start| start.as_micros() as u64);
            for part in run.parts {
                let has_begun = self.on_host(part, start).is_some_and(|start| start <= time);
                let is_suspect = |line: &&Line| {
                    line.at > since
                        && is_opaque(line)
                        && self.end_after(part, line).is_some_and(|end| time <= end)
                };
                let lines = part.run.lines.iter().filter(|_| has_begun).filter(is_suspect);
                suspects.extend(lines.map(|line| (run, line)));
            }
        }
        suspects
    }
}

fn is_opaque(line: &Line) -> bool {
    matches!(line.entry, Entry::Irreversible { .. } | Entry::Omitted { .. } | Entry::Handler { .. })
}

/// When a path last changed. For one that is gone, only its folder can tell.
pub(super) fn time_of_change(now: &Inspected, folder: Option<&Stat>) -> Option<f64> {
    now.stat.as_ref().map(|stat| stat.changed).or(folder.map(|folder| folder.modified))
}

/// The journal's parts by the account that can read them.
pub(super) fn by_user<'a>(runs: &[Summary<'a>]) -> BTreeMap<&'a str, Vec<&'a Part>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for part in runs.iter().flat_map(|run| run.parts).filter(|part| !part.run.is_note()) {
        all.entry(&*part.user).or_default().push(part);
    }
    all
}
