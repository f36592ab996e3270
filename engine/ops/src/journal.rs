//! Work on the undo journal. It travels ahead of the writes that it is about, so what it keeps
//! must be settled on the host.

use bstr::BString;
use serde::{Deserialize, Serialize};

/// Steps in one run's folder, which holds a `log` and the copies. All of it is private.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalWork {
    /// The folder of all runs.
    pub root: BString,
    /// Whether `root` lies where another account may have taken its name first.
    pub is_exposed: bool,
    pub run: String,
    pub steps: Vec<JournalStep>,
}

/// A copy or a line that cannot be made is left out, unless the step says that it fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JournalStep {
    /// Makes the run's folder or fails, and removes the oldest runs beyond either limit.
    Open { most_runs: u32, most_bytes: u64 },
    /// Adds to the log, or fails.
    Log(BString),
    /// Copies a file or link under the name `at`, if so many bytes are free and it does not lie in memory.
    Keep { path: BString, at: u64, needed_bytes: u64 },
    /// The same for a folder, if the reserve stays free and the run within its limit.
    KeepFolder { path: BString, at: u64, reserve_bytes: u64, most_bytes: u64 },
    /// Logs a regular file's SHA-256 between two texts.
    LogDigest { path: BString, before: String, after: String },
    /// Logs a folder's real path behind a text, unless it holds a line break.
    LogPlace { folder: BString, before: String },
    /// Removes the run's copies if less than this is free. Fails if none went.
    Release { needed_bytes: u64 },
}
