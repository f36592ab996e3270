//! Changes to files. A request makes them in order, stops at the first that fails, and then removes
//! whatever is staged.

use bstr::BString;
use serde::{Deserialize, Serialize};

use crate::{Error, Metadata, Result};

/// A staged path lies beside its place and is named `.converge-MACHINE-PROCESS-RANDOM.EXTENSION`.
/// Before it makes one, a back end removes those of this machine's dead processes from the folder,
/// and any of a day's age.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Write {
    /// Makes a file that only its owner can read.
    Stage {
        staged: BString,
        content: Content,
    },
    Dress(Dress),
    /// Fails if the content of these staged files cannot be stored.
    Sync(Vec<BString>),
    Replace(Replace),
    /// Removes whatever is staged.
    Discard,
    /// A folder that is there by now will do: hosts may share a file system.
    MakeFolder {
        path: BString,
        attributes: Attributes,
    },
    /// It replaces anything but a folder that holds something, by way of `staged`.
    Link {
        path: BString,
        staged: BString,
        target: LinkTarget,
        expected: Expected,
    },
    /// With everything below it. If nothing is there, that is enough.
    Remove {
        path: BString,
        expected: Option<Expected>,
    },
    /// Sets those that differ. What was found must still be of its kind, so no planted link is followed.
    SetAttributes {
        path: BString,
        found: Option<Metadata>,
        attributes: Attributes,
    },
    /// `None` leaves that time as it is. A missing file stays missing.
    SetTimes {
        path: BString,
        accessed: Option<Time>,
        modified: Option<Time>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Bytes(BString),
    /// That of another file of the host.
    File(BString),
}

/// Gives a staged file its attributes, without ever letting in more readers than it will have.
/// Only those that are `wanted` must work: a user cannot give a file away, and some file systems fix
/// owner and mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dress {
    pub staged: BString,
    pub path: BString,
    /// The regular file at `path`, whose owners, mode, ACL and labels are kept. Without one it gets
    /// the mode and the label of a new file.
    pub old: Option<Metadata>,
    pub wanted: Attributes,
}

/// Puts a staged file in its place. Nothing slow comes between the check and that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replace {
    pub staged: BString,
    pub path: BString,
    pub expected: Expected,
    /// Of the staged content, if it is known.
    pub sha256: Option<String>,
    /// Where to keep a copy of the old file.
    pub backup: Option<BString>,
    pub placement: Placement,
    /// For a file that is written in place.
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placement {
    /// A mount point cannot be renamed over, and is overwritten instead.
    Rename,
    /// In place. If that fails, the file gets its old content back.
    Overwrite,
    /// In place, for a path with no content to lose, such as a setting of the kernel.
    Pour,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LinkTarget {
    Symbolic(BString),
    Hard(BString),
}

/// The state that a write was planned against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expected {
    Nothing,
    /// With the SHA-256 of what the path leads to, if that matters. A dangling link counts as empty.
    Found(Metadata, Option<String>),
    Untouched {
        inode: u64,
        size: u64,
        modified: i64,
    },
    EmptyFolder,
}

/// Each is left alone if `None`. Owner and group are a name or a number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attributes {
    pub owner: Option<String>,
    pub group: Option<String>,
    pub mode: Option<u32>,
}

impl Attributes {
    pub fn changes_hands(&self) -> bool {
        self.owner.is_some() || self.group.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Time {
    /// By the host's clock.
    Now,
    Epoch(i64),
}

/// What came of a request's writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// The writes are made even if the journal could not be.
    pub journal: Result<()>,
    /// The place of the one that failed, and why.
    pub failure: Option<(usize, Error)>,
}
