//! Changes to files, as data: planned by modules, shown as diffs, and made by the [`Writer`].
//!
//! [`Writer`]: crate::Writer

use std::path::PathBuf;
use std::sync::Arc;

use converge_ops::{Attributes, Stat, Time};

#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: String,
    /// What is at the path now, without following a link.
    pub before: Option<Stat>,
    pub action: FileAction,
    pub basis: Basis,
}

impl FileChange {
    pub fn new(path: String, before: Option<Stat>, action: FileAction) -> Self {
        Self { path, before, action, basis: Basis::Kind }
    }
}

/// What a write, a link or a removal was worked out from. The host makes sure of it at the last
/// moment, and otherwise the change fails as [stale](crate::HostError::Stale).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// The kind, mode and owners in `before`, or that nothing is there. A removal takes anything.
    #[default]
    Kind,
    /// Also the content, by its SHA-256. A missing file counts as empty.
    Content(String),
    /// Also a file's size and time, or that a folder is empty.
    Untouched,
}

#[derive(Clone, Debug)]
pub enum FileAction {
    Write(Box<Write>),
    /// The parent must exist, or be made by an earlier change.
    MakeDirectory(Attributes),
    /// Replaces whatever is there, except a folder that holds something.
    Symlink {
        target: String,
        previous_target: Option<String>,
    },
    HardLink {
        source: String,
    },
    /// With everything below it.
    Remove,
    SetAttributes(Attributes),
    /// `None` leaves that time as it is.
    SetTimes {
        accessed: Option<Time>,
        modified: Option<Time>,
    },
}

/// New content for a file. It keeps the owner, mode, ACL and labels of the one that it replaces.
#[derive(Clone, Debug)]
pub struct Write {
    pub content: Source,
    /// The content that is replaced, if the module has read it, for the diff.
    pub previous: Option<Arc<[u8]>>,
    pub attributes: Attributes,
    /// A command that must accept the staged file first; `%s` in any word stands for its path.
    pub validate: Option<Vec<String>>,
    /// Where to keep a copy of the file that is replaced.
    pub backup: Option<String>,
    /// Overwrite the file in place if its folder takes no temporary file.
    pub allow_in_place: bool,
    /// Of the content, if it is known already.
    pub sha256: Option<String>,
}

impl Write {
    pub fn new(content: Source) -> Self {
        let attributes = Attributes::default();
        Self {
            content,
            previous: None,
            attributes,
            validate: None,
            backup: None,
            allow_in_place: false,
            sha256: None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Source {
    Bytes(Arc<[u8]>),
    /// A file on the controller, streamed.
    Controller(PathBuf),
    /// Another file on the host.
    Host(String),
}
