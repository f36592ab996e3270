//! One account's journal of a run, as the steps that write it.

use std::sync::Arc;

use converge_connect::Account;
use converge_ops::{JournalStep, JournalWork, Stat};

use super::entry::VERSION;
use super::{Entry, Keeper, Line, Pace, Run};
use crate::command::bytes;
use crate::login::Login;

const MOST_RUNS: u32 = 20;
/// Of the copies of one run, and of all earlier runs together.
const RUN_BYTES: u64 = 64 << 20;
const ALL_BYTES: u64 = 256 << 20;
/// No copy is made that would leave less than this free on the journal's disk.
const RESERVE_BYTES: u64 = 256 << 20;
/// Lower numbers belong to services.
const FIRST_PERSON: u32 = 1000;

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

/// Where an account has its journal. `list.sh` looks in the same places.
struct Place {
    root: String,
    is_exposed: bool,
}

impl Journal {
    pub fn new(account: Account, run: Arc<Run>) -> Self {
        let started =
            Entry::Started { version: VERSION, command: run.command.clone(), by: run.by.clone() };
        let (waiting, place, is_open, pace, kept_bytes) = Default::default();
        let mut journal = Self { account, run, waiting, place, is_open, pace, kept_bytes };
        journal.add_bare(started);
        journal
    }

    /// A service may publish its home, so only someone who logs in has the journal there.
    /// Returns whether that is news.
    pub fn locate(&mut self, login: &Login) -> bool {
        let variable = |name| login.env.get(name).filter(|value| !value.is_empty());
        let place = match login.uid {
            0 => Place { root: "/var/lib/converge/journal".into(), is_exposed: false },
            FIRST_PERSON.. if !login.is_escalated => {
                let home = variable("HOME").map_or("/nonexistent", String::as_str);
                let state = variable("XDG_STATE_HOME").cloned();
                let state = state.unwrap_or_else(|| format!("{home}/.local/state"));
                Place { root: format!("{state}/converge/journal"), is_exposed: false }
            }
            uid => Place { root: format!("/var/tmp/converge-journal-{uid}"), is_exposed: true },
        };
        self.place.replace(place).is_none()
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
        self.append(&Line { at, task: keeper.task.clone(), notifies, entry });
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
        let Place { root, is_exposed } = self.place.as_ref()?;
        let run = self.run.id.clone();
        Some(JournalWork { root: bytes(root), is_exposed: *is_exposed, run, steps })
    }
}
