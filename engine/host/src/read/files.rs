//! Queries about files.

use converge_ops::{self as ops, Algorithm, Answer, Permissions, Question, Stat};

use super::query::{SingleQuery, unexpected};
use super::replies::Reply;
use super::{Query, Read, Replies};
use crate::backend::shell::stat;
use crate::command::{bytes, text};
use crate::error::{HostError, Result};

/// A path's metadata, or `None` if nothing is there. A path that cannot be seen is an error.
pub struct StatOf {
    path: String,
    follow: bool,
}

impl StatOf {
    /// The path itself, even if it is a link.
    pub fn path(path: impl Into<String>) -> Self {
        Self { path: path.into(), follow: false }
    }

    /// What the path leads to.
    pub fn target(path: impl Into<String>) -> Self {
        Self { path: path.into(), follow: true }
    }
}

impl SingleQuery for StatOf {
    type Answer = Option<Stat>;

    fn read(&self) -> Read {
        Read::Path(self.path.clone(), Question::Stat { follow: self.follow })
    }

    fn take(&self, reply: &Reply) -> Result<Option<Stat>> {
        match reply {
            Ok(Answer::Stat(stat)) => Ok(Some(stat.clone())),
            Err(error) if error.is_missing() => Ok(None),
            other => Err(unexpected(other, "look at", &self.path)),
        }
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

impl Inspect {
    fn parts(&self) -> (StatOf, LinkOf<'_>) {
        (StatOf::path(&self.0), LinkOf(&self.0))
    }
}

impl Query for Inspect {
    type Answer = Inspected;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.parts().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> Result<Inspected> {
        self.parts().answer(replies).map(|(stat, link)| Inspected { stat, link })
    }
}

struct LinkOf<'a>(&'a str);

impl SingleQuery for LinkOf<'_> {
    type Answer = Option<Link>;

    fn read(&self) -> Read {
        Read::Path(self.0.to_owned(), Question::Link)
    }

    fn take(&self, reply: &Reply) -> Result<Option<Link>> {
        let Ok(Answer::Link(link)) = reply else {
            return Err(unexpected(reply, "look at", self.0));
        };
        Ok(link.as_ref().map(|link| Link {
            text: text(&link.text),
            resolved: link.resolved.as_ref().map(|path| text(path)),
            target: link.target.clone(),
        }))
    }
}

/// The absolute path with every link resolved. BusyBox gives `None` below a missing folder.
pub struct RealPath(pub String);

impl SingleQuery for RealPath {
    type Answer = Option<String>;

    fn read(&self) -> Read {
        Read::Path(self.0.clone(), Question::RealPath)
    }

    fn take(&self, reply: &Reply) -> Result<Option<String>> {
        match reply {
            Ok(Answer::Path(path)) => Ok(path.as_ref().map(|path| text(path))),
            other => Err(unexpected(other, "follow", &self.0)),
        }
    }
}

/// What the task's account may do with a path.
pub struct Access(pub String);

impl SingleQuery for Access {
    type Answer = Permissions;

    fn read(&self) -> Read {
        Read::Path(self.0.clone(), Question::Access)
    }

    fn take(&self, reply: &Reply) -> Result<Permissions> {
        match reply {
            Ok(Answer::Access(permissions)) => Ok(*permissions),
            other => Err(unexpected(other, "look at", &self.0)),
        }
    }
}

/// The checksum, in hexadecimal, of what a path leads to; `None` unless that is a regular file.
pub struct Digest(pub String, pub Algorithm);

impl SingleQuery for Digest {
    type Answer = Option<String>;

    fn read(&self) -> Read {
        Read::Path(self.0.clone(), Question::Digest(self.1))
    }

    fn take(&self, reply: &Reply) -> Result<Option<String>> {
        match reply {
            Ok(Answer::Digest(digits)) => Ok(digits.clone()),
            other => Err(unexpected(other, "read", &self.0)),
        }
    }
}

/// A file's bytes, or `None` if it does not exist.
pub struct Content(pub String);

impl SingleQuery for Content {
    type Answer = Option<Vec<u8>>;

    fn read(&self) -> Read {
        Read::Path(self.0.clone(), Question::Content)
    }

    fn take(&self, reply: &Reply) -> Result<Option<Vec<u8>>> {
        match reply {
            Ok(Answer::Content(content)) => Ok(Some(content.to_vec())),
            Err(error) if error.is_missing() => Ok(None),
            other => Err(unexpected(other, "read", &self.0)),
        }
    }
}

/// A file's bytes, or just why they cannot be read.
pub struct ContentOrError(pub String);

impl SingleQuery for ContentOrError {
    type Answer = Result<Vec<u8>, converge_ops::Error>;

    fn read(&self) -> Read {
        Read::Path(self.0.clone(), Question::Content)
    }

    fn take(&self, reply: &Reply) -> Result<Self::Answer> {
        match reply {
            Ok(Answer::Content(content)) => Ok(Ok(content.to_vec())),
            Err(error) => Ok(Err(error.clone())),
            other => Err(unexpected(other, "read", &self.0)),
        }
    }
}

/// The paragraphs of a file that start with one of these lines, or `None` if it does not exist.
pub struct Paragraphs(pub String, pub Vec<String>);

impl SingleQuery for Paragraphs {
    type Answer = Option<Vec<u8>>;

    fn read(&self) -> Read {
        let lines = self.1.iter().filter(|line| !line.is_empty() && !line.contains(['\n', '\0']));
        Read::Path(self.0.clone(), Question::Paragraphs(lines.map(|line| bytes(line)).collect()))
    }

    fn take(&self, reply: &Reply) -> Result<Option<Vec<u8>>> {
        Content(self.0.clone()).take(reply)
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
        Read::Path(self.path.clone(), Question::Entries { depth: self.depth, follow: self.follow })
    }

    fn take(&self, reply: &Reply) -> Result<Vec<Entry>> {
        let Ok(Answer::Entries(listing)) = reply else {
            return Err(unexpected(reply, "list", &self.path));
        };
        match listing.unreadable.first() {
            Some((inner, reason)) => {
                let path = format!("{}/{}", self.path.trim_end_matches('/'), text(inner));
                Err(HostError::failed(format!("cannot list `{path}`: {reason}")))
            }
            None => Ok(Entry::sorted(&listing.entries)),
        }
    }
}

impl Entry {
    /// For `stat -c`, in a script that finds its own paths. Each must start with `./`.
    pub fn format() -> String {
        stat::listing_format()
    }

    /// Reads what `stat` printed in [that format](Self::format), and sorts it by path.
    pub fn parse_all(listing: &str) -> Option<Vec<Self>> {
        Some(Self::sorted(&stat::parse_listing(&bytes(listing))?))
    }

    fn sorted(listed: &[ops::Entry]) -> Vec<Self> {
        let entry = |entry: &ops::Entry| Self { path: text(&entry.path), stat: entry.stat.clone() };
        let mut entries: Vec<_> = listed.iter().map(entry).collect();
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        entries
    }
}

/// The [`Entries`] that can be seen, and each path that cannot, with the reason. An empty one is the
/// folder itself.
pub struct VisibleEntries(pub Entries);

impl SingleQuery for VisibleEntries {
    type Answer = (Vec<Entry>, Vec<(String, String)>);

    fn read(&self) -> Read {
        self.0.read()
    }

    fn take(&self, reply: &Reply) -> Result<Self::Answer> {
        match reply {
            Ok(Answer::Entries(listing)) => {
                let unreadable = listing.unreadable.iter();
                let unreadable = unreadable.map(|(path, reason)| (text(path), reason.clone()));
                Ok((Entry::sorted(&listing.entries), unreadable.collect()))
            }
            // Too much to list is no reason to go on with nothing.
            Err(error) if error.cause != ops::Cause::Other => {
                Ok((Vec::new(), vec![(String::new(), error.message.clone())]))
            }
            other => Err(unexpected(other, "list", &self.0.path)),
        }
    }
}
