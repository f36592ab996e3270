//! The `find` module.

use converge_host::read::{
    Attempt, Content, Digest, Entries, Entry, Inspect, Probe, Stat, VisibleEntries,
};
use converge_host::{Command, HostError};
use converge_lang::charset::Charset;
use converge_lang::regex::{Flags, Regex, fnmatch};
use converge_lang::utf8;

use super::common::report::{self, ChecksumAlgorithm};
use super::common::{Mode, paths};
use crate::prelude::*;

const SECONDS: &[(char, i128)] = &[('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 604_800)];
const BYTES: &[(char, i128)] =
    &[('b', 1), ('k', 1 << 10), ('m', 1 << 20), ('g', 1 << 30), ('t', 1 << 40)];

/// How much is read at once to search it, which bounds the memory it takes.
const BYTES_PER_SEARCH: u64 = 8 << 20;

/// Lists the paths in folders that meet every given condition.
#[derive(Params)]
#[module(name = "ansible.builtin.find")]
#[module(returns("files", "matched", "examined", "skipped_paths", "msg"))]
#[module(only_reads)]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
#[module(prefetchable)]
pub struct Find {
    /// The folders to look in.
    #[param(alias = "name", alias = "path", required)]
    paths: Vec<HostPath>,
    /// A name must match one of these.
    #[param(alias = "pattern")]
    patterns: Vec<String>,
    /// A name must match none of these.
    #[param(alias = "exclude")]
    excludes: Vec<String>,
    /// The patterns are regular expressions, matched at the start of a name, and not globs.
    use_regex: bool,
    /// The kind of path to list.
    #[param(default = "file")]
    file_type: FileType,
    /// List names that start with a dot too.
    hidden: bool,
    /// Look in subfolders.
    recurse: bool,
    /// How many levels to look in.
    depth: Option<u32>,
    /// Look in linked folders.
    follow: bool,
    /// At least this old, or if negative at most, such as `30d`. The units are s, m, h, d and w.
    age: Option<String>,
    /// The time that `age` goes by.
    #[param(default = "mtime")]
    age_stamp: Stamp,
    /// At least this large, or if negative at most, such as `1m`. The units are b, k, m, g and t.
    size: Option<String>,
    /// The permissions that a path must have.
    mode: Option<Mode>,
    /// With `false`, a path need only have one of the bits of `mode`.
    #[param(default = "true")]
    exact_mode: bool,
    /// A regular expression that must match at the start of one of a file's lines.
    contains: Option<String>,
    /// `contains` may match anywhere in the file, and across lines.
    read_whole_file: bool,
    /// The character set of the files that `contains` searches.
    encoding: Option<String>,
    /// Return each file's `checksum`.
    get_checksum: bool,
    /// The kind of checksum.
    #[param(alias = "checksum", alias = "checksum_algo", default = "sha1")]
    checksum_algorithm: ChecksumAlgorithm,
    /// Stop after this many matches.
    limit: Option<i64>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum FileType {
    Any,
    Directory,
    File,
    Link,
}

#[derive(Choice, Clone, Copy)]
enum Stamp {
    Atime,
    Ctime,
    Mtime,
}

/// The conditions that need parsing, or the host's clock.
struct Bounds {
    age: Option<i128>,
    size: Option<i128>,
    mode: Option<u32>,
    now: f64,
}

impl Module for Find {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let limit = self.limit()?;
        let clock = self.age.as_ref().map(|_| Probe(Command::new(["date", "+%s.%N"])));
        let listings =
            self.paths.iter().map(|path| (Attempt(Inspect(path.to_string())), self.listing(path)));
        let (clock, listings) = task.host.read((clock, listings.collect::<Vec<_>>())).await?;
        let bounds = self.bounds(clock.as_ref(), task.host.login().await?.umask)?;
        let (mut found, mut skipped, mut examined) = (Vec::new(), Map::new(), 0);
        for (folder, (inspected, (mut entries, unreadable))) in self.paths.iter().zip(listings) {
            let is_folder = inspected.is_ok_and(|i| i.followed().is_some_and(Stat::is_directory));
            if is_folder {
                for (inner, reason) in unreadable {
                    let path = if inner.is_empty() {
                        folder.to_string()
                    } else {
                        paths::join(folder, &inner)
                    };
                    skipped.set(path, reason);
                }
            } else {
                skipped.set(&**folder, format!("'{folder}' is not a directory"));
            }
            examined += entries.len();
            entries.retain(|entry| {
                self.depth().is_none_or(|depth| entry.path.split('/').count() <= depth as usize)
            });
            entries.sort_by_cached_key(walking_order);
            for Entry { path, stat } in entries {
                if self.accepts_name(paths::name(&path))? && self.accepts(&stat, &bounds) {
                    found.push(Entry { path: paths::join(folder, &path), stat });
                }
            }
        }
        let mut found = self.keep_containing(task, found, limit, &mut skipped).await?;
        for (path, why) in &skipped {
            task.warn(format!("`find` skipped {path}: {why}"));
        }
        found.truncate(limit);
        let message = match () {
            () if found.len() == limit => "Limit of matches reached",
            () if skipped.is_empty() => "All paths examined",
            () => "Not all paths examined, check warnings for details",
        };
        let values = map! {
            "msg" => message,
            "files" => self.describe(task, &found).await?,
            "matched" => found.len(),
            "examined" => examined,
            "skipped_paths" => skipped,
        };
        Ok(Outcome::new(values).into())
    }
}

/// The first of the files, as many as are read together.
fn take_for_search<'a>(files: &mut &'a [Entry]) -> Option<&'a [Entry]> {
    let mut total = 0_u64;
    let fitting = files.iter().take_while(|file| {
        // The kernel's files do not tell their size.
        total = total.saturating_add(file.stat.size.max(1 << 10));
        total <= BYTES_PER_SEARCH
    });
    files.split_off(..fitting.count().max(1))
}

/// A folder's files, then its subfolders, and only then what those hold.
fn walking_order(entry: &Entry) -> (Vec<String>, bool) {
    let mut folders: Vec<_> = entry.path.split('/').map(String::from).collect();
    folders.pop();
    (folders, entry.stat.is_directory())
}

impl Find {
    fn limit(&self) -> Result<usize> {
        match self.limit {
            Some(limit @ ..=0) => {
                Err(Failure::new(format!("limit cannot be {limit} (use None for unlimited)")))
            }
            limit => Ok(limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)),
        }
    }

    fn depth(&self) -> Option<u32> {
        self.depth.filter(|depth| *depth > 0)
    }

    /// Ansible's `examined` counts the level below `depth` too.
    fn listing(&self, folder: &str) -> VisibleEntries {
        let depth =
            if self.recurse { self.depth().map(|depth| depth.saturating_add(1)) } else { Some(1) };
        VisibleEntries(Entries { path: folder.into(), depth, follow: self.follow && self.recurse })
    }

    fn bounds(&self, clock: Option<&converge_host::Output>, umask: u32) -> Result<Bounds> {
        // BusyBox may print no fraction; the end of the second keeps a new file's age positive.
        let seconds = |text: &str| {
            text.parse()
                .ok()
                .filter(|_| !text.ends_with('.'))
                .or_else(|| Some(text.split('.').next()?.parse::<f64>().ok()? + 1.0))
        };
        let now = clock.map_or(Some(0.0), |output| seconds(output.stdout_text().trim()));
        Ok(Bounds {
            age: quantity("age", self.age.as_deref(), SECONDS)?,
            size: quantity("size", self.size.as_deref(), BYTES)?,
            mode: self.mode.as_ref().map(|mode| mode.applied_to(0, false, umask)).transpose()?,
            now: now.ok_or_else(|| HostError::garbled("the time"))?,
        })
    }

    fn accepts_name(&self, name: &str) -> Result<bool> {
        let matches_any = |patterns: &[String]| -> Result<bool> {
            patterns.iter().try_fold(false, |matched, pattern| match self.use_regex {
                true => {
                    Ok(matched || Regex::new(pattern, Flags::NONE)?.match_start(name)?.is_some())
                }
                false => Ok(matched || fnmatch(pattern, name)),
            })
        };
        Ok((self.hidden || !name.starts_with('.'))
            && (self.patterns.is_empty() || matches_any(&self.patterns)?)
            && !matches_any(&self.excludes)?)
    }

    fn accepts(&self, stat: &Stat, bounds: &Bounds) -> bool {
        let is_within = |value: f64, bound: i128| match bound {
            0.. => value >= bound as f64,
            _ => value <= -bound as f64,
        };
        let is_of_type = match self.file_type {
            FileType::Any => true,
            FileType::Directory => stat.is_directory(),
            FileType::File => stat.is_file(),
            FileType::Link => stat.is_link(),
        };
        let time = match self.age_stamp {
            Stamp::Atime => stat.accessed,
            Stamp::Ctime => stat.changed,
            Stamp::Mtime => stat.modified,
        };
        let has_mode =
            |mode| if self.exact_mode { stat.mode == mode } else { stat.mode & mode != 0 };
        is_of_type
            && bounds.age.is_none_or(|age| is_within(bounds.now - time, age))
            && bounds.size.is_none_or(|size| !stat.is_file() || is_within(stat.size as f64, size))
            && bounds.mode.is_none_or(has_mode)
    }

    async fn keep_containing(
        &self,
        task: &Task,
        found: Vec<Entry>,
        limit: usize,
        skipped: &mut Map,
    ) -> Result<Vec<Entry>> {
        let Some(pattern) = self.contains.as_deref().filter(|_| self.file_type == FileType::File)
        else {
            return Ok(found);
        };
        let regex = Regex::new(pattern, Flags::NONE)?;
        let Ok(charset) = self.encoding.as_deref().map(Charset::named).transpose() else {
            let reason =
                format!("unknown encoding: {}", self.encoding.as_deref().unwrap_or_default());
            skipped.extend(found.iter().map(|file| self.skipping(&file.path, &reason)));
            return Ok(Vec::new());
        };
        let mut kept = Vec::new();
        let mut waiting = &found[..];
        while let Some(files) = take_for_search(&mut waiting) {
            let query = files.iter().map(|file| Attempt(Content(file.path.clone())));
            for (file, bytes) in files.iter().zip(task.host.read(query.collect::<Vec<_>>()).await?)
            {
                let Ok(Some(bytes)) = bytes else { continue };
                let text = charset
                    .map_or_else(|| Some(utf8::decode(&bytes).into()), |set| set.decode(&bytes));
                let Some(text) = text else {
                    skipped.extend([self.undecodable(&file.path)]);
                    continue;
                };
                if self.is_in(&regex, &text.replace("\r\n", "\n"))? {
                    kept.push(file.clone());
                } else if utf8::has_stray_bytes(&text) {
                    skipped.extend([self.undecodable(&file.path)]);
                }
            }
            if kept.len() >= limit {
                break;
            }
        }
        Ok(kept)
    }

    fn undecodable(&self, path: &str) -> (Value, Value) {
        let encoding = self.encoding.as_deref().unwrap_or("utf-8 (Python default)");
        self.skipping(
            path,
            &format!("Failed to decode the file '{path}' with encoding: {encoding}"),
        )
    }

    /// The entry of `skipped_paths`, under the folder that the task named.
    fn skipping(&self, path: &str, reason: &str) -> (Value, Value) {
        let folder = self.paths.iter().find(|folder| path.starts_with(&paths::join(folder, "")));
        (folder.map_or(path, |folder| folder).into(), reason.into())
    }

    fn is_in(&self, regex: &Regex, text: &str) -> Result<bool> {
        if self.read_whole_file {
            return Ok(regex.is_found(text)?);
        }
        let mut lines = text.split_inclusive('\n');
        lines.try_fold(false, |matched, line| Ok(matched || regex.match_start(line)?.is_some()))
    }

    async fn describe(&self, task: &Task, found: &[Entry]) -> Result<Vec<Map>> {
        let digest = |entry: &Entry| {
            let is_wanted = self.get_checksum && entry.stat.is_file();
            is_wanted.then(|| Digest(entry.path.clone(), self.checksum_algorithm.into()))
        };
        let checksums = task.host.read(found.iter().map(digest).collect::<Vec<_>>()).await?;
        let describe = |(Entry { path, stat }, checksum): (&Entry, Option<Option<String>>)| {
            let mut values = report::metadata(path, stat);
            values.set("pw_name", stat.owner.clone().unwrap_or_default());
            values.set("gr_name", stat.group.clone().unwrap_or_default());
            if let Some(checksum) = checksum {
                values.set("checksum", checksum);
            }
            values
        };
        Ok(found.iter().zip(checksums).map(describe).collect())
    }
}

/// A whole number, perhaps with one of these units.
fn quantity(name: &str, text: Option<&str>, units: &[(char, i128)]) -> Result<Option<i128>> {
    let Some(text) = text else { return Ok(None) };
    let lower = text.to_lowercase();
    let with_unit =
        units.iter().find_map(|&(unit, factor)| Some((lower.strip_suffix(unit)?, factor)));
    let (digits, factor) = with_unit.unwrap_or((&lower, 1));
    let malformed = |_| Failure::new(format!("failed to process {name}")).with(name, text);
    digits.parse::<i64>().map(|number| Some(i128::from(number) * factor)).map_err(malformed)
}
