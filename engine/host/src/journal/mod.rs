//! The undo journal: what a run replaced on a host, kept there by the account that replaced it.
//!
//! The entries for a write travel ahead of it in the same request. Those that undo nothing wait
//! for the next such request, or for the end of the run.

mod account;
mod changes;
mod entry;
mod hidden;
mod keeping;
mod place;
mod reading;
mod reversal;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use converge_lang::{Span, secrets};
pub use entry::{
    After, Before, Commit, End, Entry, FileEntry, HostResult, Kind, Left, Line, Origin, Pace, Start,
};
pub(crate) use keeping::Journals;
use parking_lot::Mutex;
pub use place::ROOTS_FOLDER;
pub(crate) use place::applied_work;
pub use reading::{KeptLogs, KeptRun, KeptRuns};
pub use reversal::{Reversal, ReversalKind};

use crate::error::Result;

/// What all of a run's journals share.
pub struct Run {
    /// Starts with the time, so that names sort by age.
    pub id: String,
    pub command: String,
    pub by: String,
    pub arguments: Vec<String>,
    pub is_ad_hoc: bool,
    /// Tasks' files are named from here.
    pub folder: PathBuf,
    /// Set once Git has answered.
    pub commit: Arc<OnceLock<Option<Commit>>>,
}

/// One task's part in a run's journal.
pub struct Keeper {
    run: Arc<Run>,
    task: String,
    span: Span,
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
        span: Span,
        notifies: Vec<String>,
        pace: Pace,
        is_hidden: bool,
    ) -> Self {
        let (lines, sources, is_generated) = Default::default();
        Self { run, task, span, notifies, pace, is_hidden, lines, sources, is_generated }
    }

    /// The task's file and line, or nothing.
    fn source(&self) -> String {
        let Some((file, (line, _))) = self.span.file().zip(self.span.line_and_column()) else {
            return String::new();
        };
        let path = std::path::absolute(file.path()).unwrap_or_default();
        let path = path.strip_prefix(&self.run.folder).unwrap_or(&path);
        secrets::redact(&format!("{}:{line}", path.display()))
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

    fn start(&self) -> Entry {
        Entry::Started(Start {
            version: entry::VERSION,
            command: secrets::redact(&self.command),
            by: self.by.clone(),
            arguments: self.arguments.iter().map(|word| secrets::redact(word)).collect(),
            ad_hoc: self.is_ad_hoc,
            commit: self.commit.get().cloned().flatten(),
        })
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

/// A host's text with its line breaks and other control characters spelled out.
pub fn one_line(text: &str) -> String {
    let turns_text = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spell = |c: char| match c.is_control() || turns_text(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(spell).collect()
}
