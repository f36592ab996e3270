//! The journal's format: one JSON object a line. Later releases must read every earlier version.
//!
//! Version 2 only adds entries and fields to version 1. What that lacks is `None` here. It also
//! adds lines of the form `place LINE FOLDER`, which the host writes and cannot quote as JSON.

use serde::{Deserialize, Serialize};

use crate::read::{FileKind, Stat};

pub const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Microseconds on the controller's clock, and different for each line. It orders the lines of
    /// all accounts, and names the copy of what a file's entry replaced.
    pub at: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
    /// The task's file and line.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// What the task notifies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notifies: Vec<String>,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "snake_case")]
pub enum Entry {
    /// The first line, and again after `resume`.
    Started(Start),
    /// In the login account's journal: this account has one too.
    Account {
        user: String,
    },
    /// It holds for the lines that follow.
    Pace(Pace),
    /// Written before the change, which a run that was killed may not have made.
    File(FileEntry),
    /// The checksum that the file entry `of` had to leave out.
    Digest {
        of: u64,
        sha256: String,
    },
    /// The change of the file entry `of` was not made after all.
    Void {
        of: u64,
    },
    /// Also written before. A state is `started` or `stopped`, and `after` also `restarted` or
    /// `reloaded`. For `enabled` and `masked` it is `True` or `False`.
    Unit {
        name: String,
        property: String,
        before: String,
        after: Option<String>,
    },
    /// A handler that ran. Its `arguments` are JSON, and missing if it cannot be run again from here.
    Handler {
        answers: Vec<String>,
        module: String,
        arguments: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        environment: Vec<(String, String)>,
    },
    Irreversible {
        what: String,
    },
    /// Files or units were changed that the journal does not name.
    Omitted {
        why: String,
    },
    /// A part of a name in the log. `undo` reads no vault, and would not know to mask it.
    Secret {
        text: String,
    },
    Finished(End),
    /// `undo` has taken the files back. Units and handlers may be left to do.
    Restored,
    /// `undo` has run the handler of the line `of` again.
    Repeated {
        of: u64,
    },
    /// The paths and units that `undo --partial` has left as they were.
    Spared {
        names: Vec<String>,
    },
    Undone,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Start {
    pub version: u32,
    /// The playbooks, or what was called in their place.
    pub command: String,
    pub by: String,
    /// Those that choose hosts and tasks, and the names of the variables that were given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// One module or function was called, and nothing was applied.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ad_hoc: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commit {
    pub id: String,
    pub dirty: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct End {
    /// `None` on a host that only had tasks delegated to it.
    pub result: Option<HostResult>,
    /// How many tasks changed something.
    pub changed: u32,
    /// The notifications whose handlers have not run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<String>,
    /// Those whose handlers have, whichever run notified them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answered: Vec<String>,
    /// No change waits for Git, so the start may lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
}

/// How a run went for a host. The worse come later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostResult {
    Ok,
    /// The run ended early, through no fault of this host.
    Stopped,
    Interrupted,
    Failed,
    Unreachable,
}

/// With how many other hosts the run changed this one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// Names the batch, in a play with `serial`.
    pub batch: Option<String>,
    /// From `throttle` or `forks`.
    pub at_once: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileEntry {
    pub path: String,
    pub before: Option<Before>,
    pub after: After,
    pub left: Option<Left>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Before {
    pub kind: Kind,
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    pub accessed: i64,
    pub modified: i64,
    /// Whether the file had other names, which a copy does not share.
    #[serde(default)]
    pub is_hard_linked: bool,
    /// A shorter copy did not reach the disk whole, as when the host lost power.
    #[serde(default)]
    pub size: u64,
}

/// The attributes that a change was to leave, where they are known. Owner and group are a name or
/// a number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Left {
    pub owner: Option<String>,
    pub group: Option<String>,
    pub mode: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    File,
    Folder,
    Link,
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum After {
    File {
        sha256: Option<String>,
        origin: Option<Origin>,
    },
    Folder,
    Link {
        target: String,
    },
    Absent,
    /// The same thing with another owner or mode.
    Attributes,
    Times,
}

/// Where a file's content came from, and so whether it could be had again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Controller,
    /// Another file of the host.
    Copy(String),
    /// Packed or joined from these files of the host.
    Archive(Vec<String>),
    /// A program on a host made or read it, as with a private key, or it was drawn at random.
    Generated,
}

impl Start {
    /// Version 1 says so by the command alone.
    pub fn is_ad_hoc(&self) -> bool {
        self.ad_hoc || self.command == "exec"
    }
}

impl HostResult {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Stopped => "stopped",
            Self::Interrupted => "interrupted",
            Self::Failed => "failed",
            Self::Unreachable => "unreachable",
        }
    }
}

impl Entry {
    pub(crate) fn hidden_change() -> Self {
        Self::Omitted { why: "it has `no_log`".into() }
    }
}

impl Line {
    /// One that belongs to no task.
    pub(crate) fn bare(entry: Entry) -> Self {
        let (task, source, notifies) = Default::default();
        Self { at: super::next_moment(), task, source, notifies, entry }
    }

    /// A line that a killed back end left unended must not swallow this one.
    pub(crate) fn text(&self) -> String {
        format!("\n{}\n", serde_json::to_string(self).unwrap_or_default())
    }
}

impl Before {
    pub(super) fn of(stat: &Stat) -> Self {
        Self {
            kind: Kind::of(stat),
            mode: stat.mode,
            uid: stat.uid,
            gid: stat.gid,
            accessed: stat.accessed as i64,
            modified: stat.modified as i64,
            is_hard_linked: stat.is_file() && stat.links > 1,
            size: stat.size,
        }
    }
}

impl Kind {
    pub fn of(stat: &Stat) -> Self {
        match stat.kind {
            FileKind::File => Self::File,
            FileKind::Directory => Self::Folder,
            FileKind::Link => Self::Link,
            _ => Self::Other,
        }
    }
}

impl After {
    /// Whether what was there before is lost unless it is copied.
    pub fn replaces(&self) -> bool {
        !matches!(self, Self::Attributes | Self::Times | Self::Folder)
    }
}
