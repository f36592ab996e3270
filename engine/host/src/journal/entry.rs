//! The journal's format: one JSON object a line. Later releases must read every earlier version.

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Microseconds on the controller's clock, and different for each line. It orders the lines of
    /// all accounts, and names the copy of what a file's entry replaced.
    pub at: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
    /// What the task notifies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notifies: Vec<String>,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "snake_case")]
pub enum Entry {
    /// The first line. `command` has the playbooks, and no other argument.
    Started {
        version: u32,
        command: String,
        by: String,
    },
    /// In the login account's journal: this account has one too.
    Account {
        user: String,
    },
    /// Written before the change, which a run that was killed may not have made.
    File {
        path: String,
        before: Option<Before>,
        after: After,
    },
    /// Also written before. `before` is `started`, `stopped`, or `True` or `False` for `enabled` and `masked`.
    Unit {
        name: String,
        property: String,
        before: String,
    },
    /// A handler that ran. Its `arguments` are JSON, and missing if it cannot be run again from here.
    Handler {
        answers: Vec<String>,
        module: String,
        arguments: Option<String>,
    },
    Irreversible {
        what: String,
    },
    Finished,
    Undone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Before {
    pub kind: Kind,
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    pub accessed: i64,
    pub modified: i64,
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

impl Kind {
    pub fn of(stat: &crate::read::Stat) -> Self {
        match () {
            () if stat.is_file() => Self::File,
            () if stat.is_directory() => Self::Folder,
            () if stat.is_link() => Self::Link,
            () => Self::Other,
        }
    }
}

impl After {
    /// Whether what was there before is lost unless it is copied.
    pub fn replaces(&self) -> bool {
        !matches!(self, Self::Attributes | Self::Times | Self::Folder)
    }
}
