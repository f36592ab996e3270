//! The undo journal: what a run replaced on a host, kept there by the account that replaced it.
//!
//! The entries for a write travel ahead of it in the same request. Those that undo nothing wait
//! for the next such request, or for the end of the run.

mod entry;
mod reading;
mod restoring;

use std::fmt::Write as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use converge_lang::Diagnostic;
use converge_lang::shell::quote;
pub use entry::{After, Before, Entry, Kind, Line};
use parking_lot::Mutex;
pub use reading::{KeptRun, KeptRuns};
use sha2::{Digest, Sha256};

use crate::command::{operand, printf};
use crate::write::{FileAction, FileChange, Source};
use crate::{Account, Connection, Output, Result, Writer};

const FUNCTIONS: &str = include_str!("journal.sh");
const MOST_RUNS: u32 = 20;
/// Of the copies of one run, and of all earlier runs together.
const RUN_BYTES: u64 = 64 << 20;
const ALL_BYTES: u64 = 256 << 20;

/// What all of a run's journals share.
pub struct Run {
    /// Starts with the time, so that names sort by age.
    pub id: String,
    pub command: String,
    pub by: String,
}

/// One task's part in a run's journal.
pub struct Keeper {
    pub run: Arc<Run>,
    pub task: String,
    pub notifies: Vec<String>,
}

/// A connection's journals, one for each account that has had something to note.
#[derive(Default)]
pub(crate) struct Journals(Mutex<Vec<Journal>>);

struct Journal {
    account: Account,
    run: Arc<Run>,
    /// Shell source that is yet to be sent.
    waiting: String,
    uid: Option<u32>,
    is_open: bool,
    kept_bytes: u64,
}

impl Run {
    pub fn new_id() -> Result<String> {
        Ok(format!(
            "{}-{}",
            chrono::Utc::now().format("%Y%m%d-%H%M%S%.3f").to_string().replace('.', "-"),
            &crate::random_token()?[..4]
        ))
    }
}

impl Journal {
    fn add(&mut self, task: &str, notifies: &[String], entry: Entry) {
        self.add_at(next_moment(), task, notifies, entry);
    }

    fn add_at(&mut self, at: u64, task: &str, notifies: &[String], entry: Entry) {
        let line = Line { at, task: task.to_owned(), notifies: notifies.to_vec(), entry };
        // A line that a killed shell left unended must not swallow this one.
        let text = format!("\n{}\n", serde_json::to_string(&line).unwrap_or_default());
        _ = writeln!(self.waiting, "{} >>\"$_cv_run/log\" || exit", printf(text.as_bytes()));
    }

    fn keep(&mut self, at: u64, change: &FileChange) {
        let Some(before) = &change.before else { return };
        let (path, copy) = (operand(&change.path), format!("\"$_cv_run/{at}\""));
        if before.is_directory() {
            _ = writeln!(self.waiting, "_cv_journal_keep_folder {path} {copy} {}", RUN_BYTES >> 10);
        } else if self.kept_bytes + before.size <= RUN_BYTES {
            self.kept_bytes += before.size;
            _ = writeln!(self.waiting, "_cv_journal_keep {path} {copy}");
        }
    }

    fn take_script(&mut self) -> Option<String> {
        let uid = self.uid.filter(|_| !self.waiting.is_empty())?;
        let id = quote(&self.run.id);
        let open = match std::mem::replace(&mut self.is_open, true) {
            true => String::new(),
            false => format!("_cv_journal_open {id} {MOST_RUNS} {} || exit; ", ALL_BYTES >> 10),
        };
        let waiting = std::mem::take(&mut self.waiting);
        Some(format!(
            "( {FUNCTIONS}_cv_journal_root {uid}; {open}_cv_run=$_cv_root/{id}; umask 077\n{waiting})"
        ))
    }
}

impl Writer {
    /// Makes this access journal what it changes.
    pub fn keep_journal(&self, keeper: Keeper) {
        _ = self.session().keeper.set(keeper);
    }

    /// Notes something that undoes nothing. It is written later.
    pub fn journal_later(&self, entry: Entry) {
        self.with_journal(|journal, keeper| journal.add(&keeper.task, &keeper.notifies, entry));
    }

    /// Notes what is about to be changed.
    pub async fn journal_now(&self, entries: Vec<Entry>) -> Result<()> {
        if entries.is_empty() || !self.prepare_journal().await? {
            return Ok(());
        }
        entries.into_iter().for_each(|entry| self.journal_later(entry));
        self.script(":".into()).await.map(drop)
    }

    pub(crate) async fn journal_changes(&self, changes: &[FileChange]) -> Result<()> {
        if !self.prepare_journal().await? {
            return Ok(());
        }
        let here = self.login().await?.directory.clone();
        let absolute = |path: &str| {
            if path.starts_with('/') { path.to_owned() } else { format!("{here}/{path}") }
        };
        self.with_journal(|journal, Keeper { task, notifies, .. }| {
            for change in changes {
                let (at, after) = (next_moment(), after(&change.action));
                if after.replaces() {
                    journal.keep(at, change);
                }
                let before = change.before.as_ref().map(|stat| Before {
                    kind: Kind::of(stat),
                    mode: stat.mode,
                    uid: stat.uid,
                    gid: stat.gid,
                    accessed: stat.accessed as i64,
                    modified: stat.modified as i64,
                });
                journal.add_at(
                    at,
                    task,
                    notifies,
                    Entry::File { path: absolute(&change.path), before, after },
                );
                if let FileAction::Write(write) = &change.action
                    && let Some(backup) = &write.backup
                {
                    journal.add(
                        task,
                        &[],
                        Entry::File {
                            path: absolute(backup),
                            before: None,
                            after: After::File { sha256: None },
                        },
                    );
                }
            }
        });
        Ok(())
    }

    /// False if no journal is kept. Undo starts from the login account's, so that one is told of
    /// any other before that has anything to undo.
    async fn prepare_journal(&self) -> Result<bool> {
        if self.with_journal(|_, _| ()).is_none() {
            return Ok(false);
        }
        let (connection, uid) = (&self.session().asker.connection, self.login().await?.uid);
        let is_new = self.with_journal(|journal, _| journal.uid.replace(uid).is_none());
        if is_new == Some(true) && self.session().asker.account != Account::Login {
            connection.flush_journal(&Account::Login).await?;
        }
        Ok(true)
    }

    fn with_journal<T>(&self, work: impl FnOnce(&mut Journal, &Keeper) -> T) -> Option<T> {
        let (keeper, asker) = (self.session().keeper.get()?, &self.session().asker);
        let mut journals = asker.connection.journals.0.lock();
        for account in [&Account::Login, &asker.account] {
            if journals.iter().all(|journal| journal.account != *account) {
                let (account, run) = (account.clone(), keeper.run.clone());
                if let (Account::Become(other), Some(first)) = (&account, journals.first_mut()) {
                    first.add("", &[], Entry::Account { user: other.user.clone() });
                }
                let started = Entry::Started {
                    version: entry::VERSION,
                    command: run.command.clone(),
                    by: run.by.clone(),
                };
                journals
                    .push_mut(Journal {
                        account,
                        run,
                        waiting: String::new(),
                        uid: None,
                        is_open: false,
                        kept_bytes: 0,
                    })
                    .add("", &[], started);
            }
        }
        journals
            .iter_mut()
            .find(|journal| journal.account == asker.account)
            .map(|journal| work(journal, keeper))
    }

    pub(crate) fn take_journal_script(&self) -> Option<String> {
        let asker = &self.session().asker;
        asker
            .connection
            .journals
            .0
            .lock()
            .iter_mut()
            .find(|journal| journal.account == asker.account)?
            .take_script()
    }

    /// A full disk must not stop the run that would free it, so this only warns.
    pub(crate) fn check_journaled(&self, output: &Output) {
        if !output.succeeded() {
            let warning = format!(
                "a journal cannot be written, so `undo` will miss changes: {}",
                output.complaint()
            );
            let warnings = &self.session().asker.connection.network().warnings;
            warnings.warn(Diagnostic::invalid(warning).hint("`--no-journal` keeps none"));
        }
    }

    /// Marks a run in this account's journal.
    pub async fn mark_undone(&self, run: &KeptRun) -> Result<()> {
        let line = Line {
            at: next_moment(),
            task: String::new(),
            notifies: Vec::new(),
            entry: Entry::Undone,
        };
        let text = format!("\n{}\n", serde_json::to_string(&line).unwrap_or_default());
        let output = self
            .script(format!("{} >>{}/log", printf(text.as_bytes()), operand(&run.folder)))
            .await?;
        output.require("write the journal").map(drop)
    }
}

impl Connection {
    /// Writes what is still waiting, and that the run has ended.
    pub async fn finish_journals(self: &Arc<Self>) -> Result<()> {
        let accounts: Vec<_> =
            self.journals.0.lock().iter().map(|journal| journal.account.clone()).collect();
        self.journals
            .0
            .lock()
            .first_mut()
            .into_iter()
            .for_each(|first| first.add("", &[], Entry::Finished));
        for account in &accounts {
            self.flush_journal(account).await?;
        }
        Ok(())
    }

    async fn flush_journal(self: &Arc<Self>, account: &Account) -> Result<()> {
        let is_theirs =
            |journal: &&mut Journal| journal.account == *account && !journal.waiting.is_empty();
        if self.journals.0.lock().iter_mut().find(is_theirs).is_none() {
            return Ok(());
        }
        let host = self.access(account.clone(), Vec::new());
        let uid = host.login().await?.uid;
        self.journals
            .0
            .lock()
            .iter_mut()
            .filter(is_theirs)
            .for_each(|journal| journal.uid = Some(uid));
        host.script(":".into()).await.map(drop)
    }
}

fn after(action: &FileAction) -> After {
    match action {
        FileAction::Write(write) => After::File {
            sha256: write.sha256.clone().or_else(|| match &write.content {
                Source::Bytes(bytes) => Some(hex::encode(Sha256::digest(bytes))),
                Source::Controller(_) | Source::Host(_) => None,
            }),
        },
        FileAction::HardLink { .. } => After::File { sha256: None },
        FileAction::MakeDirectory(_) => After::Folder,
        FileAction::Symlink { target, .. } => After::Link { target: target.clone() },
        FileAction::Remove => After::Absent,
        FileAction::SetAttributes(_) => After::Attributes,
        FileAction::SetTimes { .. } => After::Times,
    }
}

fn next_moment() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let now =
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64);
    LAST.fetch_max(now, Ordering::Relaxed);
    LAST.fetch_add(1, Ordering::Relaxed)
}
