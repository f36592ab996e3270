//! The undo journal: what a run replaced on a host, kept there by the account that replaced it.
//!
//! The entries for a write travel ahead of it in the same request. Those that undo nothing wait
//! for the next such request, or for the end of the run.

mod account;
mod changes;
mod entry;
mod hidden;
mod keeping;
mod reading;
mod reversal;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

pub use entry::{After, Before, Entry, FileEntry, Kind, Left, Line, Origin, Pace};
pub(crate) use keeping::Journals;
use parking_lot::Mutex;
pub use reading::{KeptRun, KeptRuns};
pub use reversal::{Reversal, ReversalKind};

use crate::error::Result;

/// What all of a run's journals share.
pub struct Run {
    /// Starts with the time, so that names sort by age.
    pub id: String,
    pub command: String,
    pub by: String,
}

/// One task's part in a run's journal.
pub struct Keeper {
    run: Arc<Run>,
    task: String,
    notifies: Vec<String>,
    pace: Pace,
    /// With `no_log`, the journal says only that the task changed something.
    pub(crate) is_hidden: bool,
    /// The last line about each path, as the task spelled it.
    pub(crate) lines: Mutex<HashMap<String, u64>>,
    /// The files that the next one to be written is made from.
    pub(crate) sources: Mutex<Option<Vec<String>>>,
    pub(crate) is_generated: AtomicBool,
}

impl Keeper {
    pub fn new(
        run: Arc<Run>,
        task: String,
        notifies: Vec<String>,
        pace: Pace,
        is_hidden: bool,
    ) -> Self {
        let (lines, sources, is_generated) = Default::default();
        Self { run, task, notifies, pace, is_hidden, lines, sources, is_generated }
    }
}

const ID_TIME: &str = "%Y%m%d-%H%M%S-%3f";

impl Run {
    pub fn new_id() -> Result<String> {
        Ok(format!(
            "{}-{}",
            chrono::Utc::now().format(ID_TIME),
            &converge_connect::random_token()?[..4]
        ))
    }

    /// When the run with this id began.
    pub fn start_of(id: &str) -> Option<SystemTime> {
        let (time, _) = chrono::NaiveDateTime::parse_and_remainder(id, ID_TIME).ok()?;
        Some(time.and_utc().into())
    }
}

/// Microseconds since the epoch, and never the same twice.
pub fn next_moment() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let now =
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64);
    LAST.fetch_max(now, Ordering::Relaxed);
    LAST.fetch_add(1, Ordering::Relaxed)
}
