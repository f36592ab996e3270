//! Questions that change nothing, and their answers.

use bstr::BString;
use serde::{Deserialize, Serialize};

use crate::{Command, Output, Stat};

/// How much a host may send in answer to one request, or as one command's output.
pub const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Read {
    Path(BString, Question),
    /// Where a program is, in the folders of `search_path` or else the login's, or in an sbin folder.
    Program {
        name: BString,
        search_path: Option<BString>,
    },
    /// By name or number, wherever the host keeps its accounts.
    Account(Database, BString),
    /// The lines of all the accounts that the host can list, as [`Answer::Content`].
    Accounts(Database),
    /// The paths that fit a pattern in which only `*` is special. It stands for any part of one
    /// name, but not for a leading dot. What cannot be seen is left out.
    Matches {
        pattern: BString,
        /// How much of each file's content is wanted.
        most_bytes: u32,
    },
    /// About a unit of the system's own systemd.
    Unit {
        name: String,
        question: UnitQuestion,
        /// Asks the same. Its output is the answer wherever there is no plain [`Answer::Unit`].
        systemctl: Command,
    },
    /// The time by the clock that stamps files.
    Clock,
    /// A command that changes nothing.
    Probe {
        command: Command,
        /// Whether it takes no lock, and so may run while other reads do.
        may_overlap: bool,
        /// If there are any of these [patterns](Read::Matches), the command does nothing unless one
        /// has a match, and then need not be started.
        needs: Vec<BString>,
    },
}

impl Read {
    /// Whether it is mostly another process's work, and may run beside other reads.
    pub fn runs_aside(&self) -> bool {
        matches!(self, Self::Probe { may_overlap: true, .. } | Self::Unit { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    Stat {
        follow: bool,
    },
    Link,
    /// The absolute path with every link resolved, whether or not anything is there.
    RealPath,
    Access,
    Digest(Algorithm),
    /// Refused for a pipe or a device, which might never end.
    Content,
    /// The content from each line that is one of these up to and including the next empty line.
    Paragraphs(Vec<BString>),
    /// Everything below a folder. Depth 1 is its own entries, and `follow` goes into linked folders.
    Entries {
        depth: Option<u32>,
        follow: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnitQuestion {
    /// Its [`UNIT_PROPERTIES`], as `systemctl show` has them.
    Properties,
    /// The word of `systemctl is-enabled`, as the one property `UnitFileState`.
    FileState,
}

pub const UNIT_PROPERTIES: [&str; 6] =
    ["Id", "Description", "LoadState", "ActiveState", "SubState", "FragmentPath"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Stat(Stat),
    /// `None` for anything but a symbolic link.
    Link(Option<Link>),
    Path(Option<BString>),
    Access(Permissions),
    /// In hexadecimal. `None` unless the path leads to a regular file.
    Digest(Option<String>),
    Content(BString),
    Entries(Listing),
    /// Sorted by path.
    Matches(Vec<Match>),
    /// Names and values.
    Unit(Vec<(String, String)>),
    /// The account's line, as `/etc/passwd` or `/etc/group` would have it.
    Account(Option<BString>),
    /// Seconds since the epoch.
    Time(f64),
    Output(Output),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Database {
    Users,
    Groups,
}

impl Database {
    /// For `getent`, and under `/etc`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Users => "passwd",
            Self::Groups => "group",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub text: BString,
    /// The absolute path at the end of the chain, unless a folder on the way is missing.
    pub resolved: Option<BString>,
    /// `None` for a dangling link.
    pub target: Option<Stat>,
}

/// What the account may do with a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Permissions {
    pub readable: bool,
    pub writable: bool,
    pub executable: bool,
}

/// In no particular order. Paths are relative to the folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// What could not be entered or looked at, and why.
    pub unreadable: Vec<(BString, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub path: BString,
    /// Of the entry itself, even if it is a link.
    pub stat: Stat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub path: BString,
    /// Its text, if it is a symbolic link.
    pub link: Option<BString>,
    /// `None` if none is wanted, or if the path does not lead to a regular file that can be read.
    pub content: Option<BString>,
}
