//! One account's journal of a run, as the shell source that writes it.

use std::fmt::Write as _;
use std::sync::Arc;

use converge_lang::shell::quote;
use converge_lang::utf8;

use super::entry::VERSION;
use super::{Entry, Keeper, Line, Pace, Run, next_moment};
use crate::command::{operand, printf};
use crate::read::Stat;
use crate::{Account, Login};

const FUNCTIONS: &str = include_str!("journal.sh");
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
    /// Shell source that is yet to be sent.
    waiting: String,
    /// The arguments of `_cv_journal_root`, once the account has logged in.
    place: Option<String>,
    is_open: bool,
    pace: Pace,
    kept_bytes: u64,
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
        let place = match login.uid {
            0 => "system",
            FIRST_PERSON.. if !login.is_escalated => "home",
            _ => "aside",
        };
        self.place.replace(format!("{place} {}", login.uid)).is_none()
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// An entry that belongs to no task.
    pub fn add_bare(&mut self, entry: Entry) {
        self.append(&Line { at: next_moment(), task: String::new(), notifies: Vec::new(), entry });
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
        let print = printf(&utf8::encode(&line.text()));
        _ = writeln!(self.waiting, "{print} >>\"$_cv_run/log\" || exit");
    }

    /// Copies what the line `at` is about to replace, if the limits allow.
    pub fn keep(&mut self, at: u64, path: &str, before: &Stat) {
        let operands = format!("{} \"$_cv_run/{at}\"", operand(path));
        if before.is_directory() {
            let (reserve, most) = (RESERVE_BYTES >> 10, RUN_BYTES >> 10);
            _ = writeln!(self.waiting, "_cv_journal_keep_folder {operands} {reserve} {most}");
        } else if self.kept_bytes + before.size <= RUN_BYTES {
            self.kept_bytes += before.size;
            let needed = (RESERVE_BYTES + before.size) >> 10;
            _ = writeln!(self.waiting, "_cv_journal_keep {operands} {needed}");
        }
    }

    pub fn place(&mut self, of: u64, folder: &str) {
        _ = writeln!(self.waiting, "_cv_journal_place {} {of}", operand(folder));
    }

    /// Gives the line `of` the checksum of this file of the host.
    pub fn digest(&mut self, of: u64, path: &str) {
        _ = writeln!(self.waiting, "_cv_journal_digest {} {} {of}", operand(path), next_moment());
    }

    pub fn take_script(&mut self) -> Option<String> {
        if self.place.is_none() || !self.has_waiting() {
            return None;
        }
        let mut steps = std::mem::take(&mut self.waiting);
        if !std::mem::replace(&mut self.is_open, true) {
            let (id, most) = (quote(&self.run.id), ALL_BYTES >> 10);
            steps.insert_str(0, &format!("_cv_journal_open {id} {MOST_RUNS} {most} || exit\n"));
        }
        self.script(&steps)
    }

    /// A script that succeeds if it has made room for so many bytes by giving the copies up.
    pub fn release_script(&self, bytes: u64) -> Option<String> {
        let needed = RESERVE_BYTES.saturating_add(bytes) >> 10;
        self.script(&format!("_cv_journal_release {needed}\n")).filter(|_| self.is_open)
    }

    fn script(&self, steps: &str) -> Option<String> {
        let (place, id) = (self.place.as_ref()?, quote(&self.run.id));
        Some(format!(
            "( {FUNCTIONS}_cv_journal_root {place} || exit; _cv_run=$_cv_root/{id}; umask 077\n{steps})"
        ))
    }
}
