//! `creates` and `removes`: what makes a command unnecessary.

use converge_host::read::{Access, Attempt, Matches, Query, Read, Replies, StatOf};
use converge_host::{Command, Reader};

use crate::prelude::*;

pub enum Verdict {
    Run,
    /// What the command creates is there already.
    Created(String),
    /// What the command removes is gone already.
    Removed(String),
    NoDirectory,
}

#[derive(Clone, Copy)]
pub struct Guards<'a> {
    creates: Option<&'a str>,
    removes: Option<&'a str>,
}

impl<'a> Guards<'a> {
    /// `None` if neither is given.
    pub fn new(creates: Option<&'a HostPath>, removes: Option<&'a HostPath>) -> Option<Self> {
        let given = |path: Option<&'a HostPath>| path.map(|p| &**p).filter(|p| !p.is_empty());
        let (creates, removes) = (given(creates), given(removes));
        creates.or(removes).map(|_| Self { creates, removes })
    }

    pub async fn check(self, host: &Reader, directory: Option<&str>) -> Result<Verdict> {
        let directory = directory.filter(|path| !path.is_empty());
        let is_there = |pattern: Option<&str>| pattern.map(|it| IsThere::new(it, directory));
        let entry = directory.map(|path| Access(format!("{path}/.")));
        let (entry, created, removable) =
            host.read((entry, is_there(self.creates), is_there(self.removes))).await?;
        Ok(match (self.creates, self.removes) {
            _ if entry.is_some_and(|entry| !entry.executable) => Verdict::NoDirectory,
            (Some(path), _) if created == Some(true) => Verdict::Created(path.to_owned()),
            (_, Some(path)) if removable == Some(false) => Verdict::Removed(path.to_owned()),
            _ => Verdict::Run,
        })
    }
}

/// Whether a path is there, or any that fits a pattern. What cannot be seen is not.
enum IsThere {
    Path(Attempt<StatOf>),
    Pattern(Matches),
}

impl IsThere {
    fn new(pattern: &str, directory: Option<&str>) -> Self {
        if pattern.contains(['*', '?', '[']) {
            return Self::Pattern(Matches::new(pattern).within(directory.unwrap_or_default()));
        }
        let folder = directory.filter(|_| !pattern.starts_with('/'));
        let path = folder.map_or(pattern.to_owned(), |folder| format!("{folder}/{pattern}"));
        Self::Path(Attempt(StatOf::path(path)))
    }
}

impl Query for IsThere {
    type Answer = bool;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        match self {
            Self::Path(query) => query.list_reads(reads),
            Self::Pattern(query) => query.list_reads(reads),
        }
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<bool> {
        Ok(match self {
            Self::Path(query) => query.answer(replies)?.is_ok_and(|stat| stat.is_some()),
            Self::Pattern(query) => !query.answer(replies)?.is_empty(),
        })
    }
}

pub fn in_directory(command: Command, directory: Option<&str>) -> Command {
    match directory.filter(|path| !path.is_empty()) {
        Some(path) => command.directory(path),
        None => command,
    }
}
