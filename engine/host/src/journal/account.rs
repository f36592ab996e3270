//! One account's journal of a run, as the steps that write it.

use std::sync::Arc;

use converge_connect::Account;
use converge_ops::{JournalStep, JournalWork, Stat};

use super::place::{JOURNAL, Place};
use super::{Entry, Keeper, Line, Pace, Run};
use crate::command::bytes;
use crate::login::Login;

const MOST_RUNS: u32 = 20;
/// Of the copies of one run, and of all earlier runs together.
const RUN_BYTES: u64 = 64 << 20;
const ALL_BYTES: u64 = 256 << 20;
/// No copy is made that would leave less than this free on the journal's disk.
const RESERVE_BYTES: u64 = 256 << 20;

pub(super) struct Journal {
    pub account: Account,
    run: Arc<Run>,
    waiting: Vec<JournalStep>,
    /// Known once the account has logged in.
    place: Option<Place>,
    is_open: bool,
    pace: Pace,
    kept_bytes: u64,
}

impl Journal {
    pub fn new(account: Account, run: Arc<Run>) -> Self {
        let started = run.start();
        let (waiting, place, is_open, pace, kept_bytes) = Default::default();
        let mut journal = Self { account, run, waiting, place, is_open, pace, kept_bytes };
        journal.add_bare(started);
        journal
    }

    /// Returns whether the journal's place is news.
    pub fn locate(&mut self, login: &Login) -> bool {
        self.place.replace(Place::of(login, JOURNAL)).is_none()
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// An entry that belongs to no task.
    pub fn add_bare(&mut self, entry: Entry) {
        self.append(&Line::bare(entry));
    }

    pub fn add(&mut self, at: u64, keeper: &Keeper, entry: Entry) {
        if self.pace != keeper.pace {
            self.pace = keeper.pace.clone();
            self.add_bare(Entry::Pace(keeper.pace.clone()));
        }
        let notifies = if keeper.is_hidden { Vec::new() } else { keeper.notifies.clone() };
        let (task, source) = (keeper.task.clone(), keeper.source());
        self.append(&Line { at, task, source, notifies, entry });
    }

    fn append(&mut self, line: &Line) {
        self.waiting.push(JournalStep::Log(bytes(&line.text())));
    }

    /// Copies what the line `at` is about to replace, if the limits allow.
    pub fn keep(&mut self, at: u64, path: &str, before: &Stat) {
        let path = bytes(path);
        if before.is_directory() {
            let (reserve_bytes, most_bytes) = (RESERVE_BYTES, RUN_BYTES);
            self.waiting.push(JournalStep::KeepFolder { path, at, reserve_bytes, most_bytes });
        } else if self.kept_bytes.saturating_add(before.size) <= RUN_BYTES {
            self.kept_bytes += before.size;
            let needed_bytes = RESERVE_BYTES + before.size;
            self.waiting.push(JournalStep::Keep { path, at, needed_bytes });
        }
    }

    /// Logs where the folder of a line's path really is, since links may change.
    pub fn place(&mut self, of: u64, folder: &str) {
        let before = format!("\nplace {of} ");
        self.waiting.push(JournalStep::LogPlace { folder: bytes(folder), before });
    }

    /// Gives the line `of` the checksum of this file of the host.
    pub fn digest(&mut self, of: u64, path: &str) {
        const GAP: &str = "SHA256";
        let text = Line::bare(Entry::Digest { of, sha256: GAP.into() }).text();
        if let Some((before, after)) = text.split_once(GAP) {
            let (path, before, after) = (bytes(path), before.into(), after.into());
            self.waiting.push(JournalStep::LogDigest { path, before, after });
        }
    }

    pub fn take_work(&mut self) -> Option<JournalWork> {
        if self.place.is_none() || !self.has_waiting() {
            return None;
        }
        let mut steps = std::mem::take(&mut self.waiting);
        if !std::mem::replace(&mut self.is_open, true) {
            steps.insert(0, JournalStep::Open { most_runs: MOST_RUNS, most_bytes: ALL_BYTES });
        }
        self.work(steps)
    }

    /// Work that succeeds if it has made room for so many bytes by giving the copies up.
    pub fn releasing(&self, bytes: u64) -> Option<JournalWork> {
        let needed_bytes = RESERVE_BYTES.saturating_add(bytes);
        self.work(vec![JournalStep::Release { needed_bytes }]).filter(|_| self.is_open)
    }

    fn work(&self, steps: Vec<JournalStep>) -> Option<JournalWork> {
        Some(self.place.as_ref()?.work(&self.run, steps))
    }
}
