//! Queries about files.

use super::stat::{FIELDS, FORMAT};
use super::{Query, Read, Replies, SingleQuery, Stat};
use crate::{HostError, Output, Result};

/// Only the host's own word counts as "missing": a file that cannot be seen is an error.
fn is_missing(output: &Output) -> bool {
    let reasons = ["No such file or directory", "Not a directory"];
    let stderr = output.stderr_text();
    // BusyBox prints a name's line breaks as they are, so only lines that give a reason count.
    let mut verdicts =
        stderr.lines().filter_map(|line| line.rsplit_once("': ").or(line.rsplit_once(": ")));
    !output.succeeded()
        && stderr.trim_end().ends_with("directory")
        && verdicts.all(|(_, reason)| reasons.contains(&reason))
}

/// A path's metadata, or `None` if nothing is there.
pub struct StatOf {
    path: String,
    follow: bool,
    is_brief: bool,
}

impl StatOf {
    /// The path itself, even if it is a link.
    pub fn path(path: impl Into<String>) -> Self {
        Self { path: path.into(), follow: false, is_brief: false }
    }

    /// What the path leads to.
    pub fn target(path: impl Into<String>) -> Self {
        Self { follow: true, ..Self::path(path) }
    }
}

impl SingleQuery for StatOf {
    type Answer = Option<Stat>;

    fn read(&self) -> Read {
        Read::Stat { path: self.path.clone(), follow: self.follow, is_brief: self.is_brief }
    }

    fn parse(&self, output: &Output) -> Result<Option<Stat>> {
        if is_missing(output) {
            return Ok(None);
        }
        let line = output.require(format_args!("look at `{}`", self.path))?.stdout_text();
        Stat::parse(&line).map(Some).ok_or_else(|| HostError::garbled(&self.path))
    }
}

/// A path's own metadata and, if it is a symbolic link, where that leads.
pub struct Inspect(pub String);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspected {
    pub stat: Option<Stat>,
    pub link: Option<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The link's own text.
    pub text: String,
    /// The absolute path at the end of the chain, unless a folder on the way is missing.
    pub resolved: Option<String>,
    /// `None` for a dangling link.
    pub target: Option<Stat>,
}

impl Inspected {
    /// The metadata of what the path leads to.
    pub fn followed(&self) -> Option<&Stat> {
        self.link.as_ref().map_or(self.stat.as_ref(), |link| link.target.as_ref())
    }
}

impl Query for Inspect {
    type Answer = Inspected;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        Glance::whole(&self.0).list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> Result<Inspected> {
        Glance::whole(&self.0).answer(replies)
    }
}

/// As [`Inspect`], without the costly parts that a plan does not need.
pub struct Glance {
    pub path: String,
    /// Without this a link may seem to dangle, which saves two processes.
    pub follow: bool,
    /// The names of owner and group, and fractions of a second, may be missing.
    pub is_brief: bool,
}

impl Glance {
    fn whole(path: &str) -> Self {
        Self { path: path.to_owned(), follow: true, is_brief: false }
    }

    fn parts(&self) -> (StatOf, LinkOf<'_>) {
        let Self { ref path, follow, is_brief } = *self;
        (StatOf { is_brief, ..StatOf::path(path) }, LinkOf { path, follow })
    }
}

impl Query for Glance {
    type Answer = Inspected;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.parts().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> Result<Inspected> {
        self.parts().answer(replies).map(|(stat, link)| Inspected { stat, link })
    }
}

struct LinkOf<'a> {
    path: &'a str,
    follow: bool,
}

impl SingleQuery for LinkOf<'_> {
    type Answer = Option<Link>;

    fn read(&self) -> Read {
        Read::Link { path: self.path.to_owned(), follow: self.follow }
    }

    fn parse(&self, output: &Output) -> Result<Option<Link>> {
        let text = output.stdout_text();
        let line = |part: &str| part.strip_suffix('\n').map(str::to_owned);
        match text.split('\0').collect::<Vec<_>>()[..] {
            [""] => Ok(None),
            [text, resolved, target] => Ok(Some(Link {
                text: line(text).ok_or_else(|| HostError::garbled(self.path))?,
                resolved: line(resolved),
                target: Stat::parse(target),
            })),
            _ => Err(HostError::garbled(self.path)),
        }
    }
}

/// The absolute path with every link resolved. BusyBox gives `None` below a missing folder.
pub struct RealPath(pub String);

impl SingleQuery for RealPath {
    type Answer = Option<String>;

    fn read(&self) -> Read {
        Read::RealPath { path: self.0.clone() }
    }

    fn parse(&self, output: &Output) -> Result<Option<String>> {
        Ok(output.stdout_text().strip_suffix('\n').map(str::to_owned))
    }
}

/// What the task's account may do with a path. Starts no process.
pub struct Access(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permissions {
    pub readable: bool,
    pub writable: bool,
    pub executable: bool,
}

impl SingleQuery for Access {
    type Answer = Permissions;

    fn read(&self) -> Read {
        Read::Access { path: self.0.clone() }
    }

    fn parse(&self, output: &Output) -> Result<Permissions> {
        let [readable, writable, executable] = b"rwx".map(|bit| output.stdout.contains(&bit));
        Ok(Permissions { readable, writable, executable })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    pub(super) fn program(self) -> String {
        format!("{self:?}sum").to_lowercase()
    }
}

/// The checksum, in hexadecimal, of what a path leads to; `None` unless that is a regular file.
pub struct Digest(pub String, pub Algorithm);

impl SingleQuery for Digest {
    type Answer = Option<String>;

    fn read(&self) -> Read {
        Read::Digest { path: self.0.clone(), algorithm: self.1 }
    }

    fn parse(&self, output: &Output) -> Result<Option<String>> {
        let line = output.require(format_args!("read `{}`", self.0))?.stdout_text();
        // GNU starts the line with a backslash when it has escaped the name.
        Ok(line.trim_start_matches('\\').split_once(' ').map(|(digits, _)| digits.to_owned()))
    }
}

/// A file's bytes, or `None` if it does not exist.
pub struct Content(pub String);

impl SingleQuery for Content {
    type Answer = Option<Vec<u8>>;

    fn read(&self) -> Read {
        Read::Content { path: self.0.clone() }
    }

    fn parse(&self, output: &Output) -> Result<Option<Vec<u8>>> {
        if is_missing(output) {
            return Ok(None);
        }
        Ok(Some(output.require(format_args!("read `{}`", self.0))?.stdout.clone()))
    }
}

/// Everything below a folder, sorted by path. An error if the folder, or one in it, is unreadable.
pub struct Entries {
    pub path: String,
    /// 1 lists the folder's own entries only.
    pub depth: Option<u32>,
    /// Whether to go into linked folders.
    pub follow: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Relative to the folder.
    pub path: String,
    /// Of the entry itself, even if it is a link.
    pub stat: Stat,
}

impl SingleQuery for Entries {
    type Answer = Vec<Entry>;

    fn read(&self) -> Read {
        Read::Entries { path: self.path.clone(), depth: self.depth, follow: self.follow }
    }

    fn parse(&self, output: &Output) -> Result<Vec<Entry>> {
        let listing = output.require(format_args!("list `{}`", self.path))?.stdout_text();
        Entry::parse_all(&listing).ok_or_else(|| HostError::garbled(&self.path))
    }
}

impl Entry {
    /// For `stat -c`, in a script that finds its own paths. Each must start with `./`.
    pub fn format() -> String {
        format!("{FORMAT}\t%n//")
    }

    /// Reads what `stat` printed in [that format](Self::format), and sorts it by path.
    pub fn parse_all(listing: &str) -> Option<Vec<Self>> {
        let entry = |record: &str| {
            let path = record.splitn(FIELDS + 1, '\t').nth(FIELDS)?.strip_prefix("./")?;
            Some(Entry { path: path.to_owned(), stat: Stat::parse(record)? })
        };
        let mut entries: Vec<_> =
            listing.split_terminator("//\n").map(entry).collect::<Option<_>>()?;
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Some(entries)
    }
}

/// The [`Entries`] that can be seen, and a complaint about each folder that cannot be entered.
pub struct VisibleEntries(pub Entries);

impl SingleQuery for VisibleEntries {
    type Answer = (Vec<Entry>, Vec<String>);

    fn read(&self) -> Read {
        self.0.read()
    }

    fn parse(&self, output: &Output) -> Result<Self::Answer> {
        let entries = self.0.parse(&Output { status: 0, ..output.clone() })?;
        Ok((entries, output.stderr_text().lines().map(String::from).collect()))
    }
}
