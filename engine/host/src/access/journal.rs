//! When a task's entries go into the journal.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use converge_connect::Account;
use converge_lang::Diagnostic;
use converge_ops::{self as ops, JournalWork};

use super::{Connection, Writer};
use crate::error::Result;
use crate::journal::{End, Entry, HostResult, Journals, Keeper, Run, applied_work};
use crate::read::{Attempt, Clock, StatOf};
use crate::write::{FileAction, FileChange, Source};

impl Writer {
    /// Makes this access journal what it changes.
    pub fn keep_journal(&self, keeper: Keeper) {
        _ = self.session().keeper.set(Arc::new(keeper));
    }

    /// Notes something that undoes nothing. It is written later.
    pub fn journal_later(&self, entry: Entry) {
        if let Some(keeper) = self.keeper() {
            self.journals().add(self.account(), keeper, entry);
        }
    }

    /// Writes the entries at once, as for something that is about to be changed.
    pub async fn journal_now(&self, entries: Vec<Entry>) -> Result<()> {
        let Some(keeper) = self.keeper().filter(|_| !entries.is_empty()) else { return Ok(()) };
        self.prepare_journal(keeper).await?;
        for entry in entries {
            let tells = keeper.is_hidden && matches!(entry, Entry::Unit { .. });
            self.journal_later(if tells { Entry::hidden_change() } else { entry });
        }
        self.send(Vec::new()).await.map(drop)
    }

    /// Before a task with `no_log` changes the host.
    pub async fn journal_hidden_work(&self) -> Result<()> {
        if self.keeper().is_none() {
            return Ok(());
        }
        let since = match self.journals().hidden_since() {
            Some(since) => since,
            // Without a clock, every file counts as new.
            None => self.read(Attempt(Clock)).await?.unwrap_or(0.0).floor(),
        };
        self.journals().hide_since(since);
        Ok(())
    }

    /// Whether `undo` has been told of the task's change to this path.
    pub fn has_journaled(&self, path: &str) -> bool {
        self.line_about(path).is_some()
    }

    /// False without a journal, and with `no_log`.
    pub fn journals_paths(&self) -> bool {
        self.keeper().is_some_and(|keeper| !keeper.is_hidden)
    }

    /// Adds the checksum of a large file, which was worked out while that was sent.
    pub async fn journal_digest(&self, path: &str, sha256: String) -> Result<()> {
        let entry = self.line_about(path).map(|of| Entry::Digest { of, sha256 });
        self.journal_now(Vec::from_iter(entry)).await
    }

    /// Says that the task's content was taken from a host, though it comes by way of the controller.
    pub fn journal_as_generated(&self) {
        if let Some(keeper) = self.keeper() {
            keeper.is_generated.store(true, Ordering::Relaxed);
        }
    }

    /// Says which of the host's files the next one to be written is made from.
    pub fn journal_sources(&self, sources: Vec<String>) {
        if let Some(keeper) = self.keeper() {
            *keeper.sources.lock() = Some(sources);
        }
    }

    pub(super) async fn journal_changes(&self, changes: &[FileChange]) -> Result<()> {
        // Nothing was planned against the path of a module's own scratch file.
        let is_scratch = |change: &&FileChange| {
            change.before.is_none() && matches!(change.action, FileAction::Remove)
        };
        let changes: Vec<_> = changes.iter().filter(|change| !is_scratch(change)).collect();
        let Some(keeper) = self.keeper().filter(|_| !changes.is_empty()) else { return Ok(()) };
        self.prepare_journal(keeper).await?;
        self.journals().add_changes(self.account(), keeper, &*self.login().await?, &changes);
        Ok(())
    }

    /// Takes back the entries for changes that were not made.
    pub(super) fn journal_void(&self, changes: &[FileChange]) {
        let lines = changes.iter().filter_map(|change| self.line_about(&change.path));
        for of in lines.filter(|_| self.journals_paths()) {
            self.journal_later(Entry::Void { of });
        }
    }

    pub(super) fn take_journal_work(&self) -> Option<JournalWork> {
        self.journals().take_work(self.account())
    }

    /// A full disk must not stop the run that would free it, so this only warns.
    pub(super) fn check_journaled(&self, outcome: ops::Result<()>) {
        let Err(error) = outcome else { return };
        self.journals().note_gap();
        let warning = format!("a journal cannot be written, so this run cannot be undone: {error}");
        let warnings = &self.pool().coordinator.network.warnings;
        warnings.warn(Diagnostic::invalid(warning).hint("`--no-journal` keeps none"));
    }

    /// Gives up this run's copies on a disk that is short of room for the content. Returns whether
    /// any went.
    pub(super) async fn release_journals(&self, content: &Source) -> Result<bool> {
        let bytes = match content {
            Source::Bytes(bytes) => bytes.len() as u64,
            Source::Controller(path) => path.metadata().map_or(0, |about| about.len()),
            Source::Host(path) => self.read(StatOf::target(path)).await?.map_or(0, |it| it.size),
        };
        let mut has_gained = false;
        for (account, work) in self.journals().releasing(bytes) {
            let host = if account == *self.account() { self } else { &self.as_account(account) };
            has_gained |= host.work_on_journal(work).await?.is_ok();
        }
        Ok(has_gained)
    }

    /// A request for nothing else.
    pub(super) async fn work_on_journal(&self, work: JournalWork) -> Result<ops::Result<()>> {
        let (mut backend, _change) = self.session().host.for_write().await?;
        Ok(backend.write(Some(work), Vec::new()).await?.journal)
    }

    /// The login account's journal names this account's before that has anything to undo.
    async fn prepare_journal(&self, keeper: &Keeper) -> Result<()> {
        self.journals().start(self.account(), keeper);
        let is_new = self.journals().locate(self.account(), &*self.login().await?);
        if is_new && *self.account() != Account::Login {
            self.session().connection.flush_journal(&Account::Login).await?;
        }
        Ok(())
    }

    fn line_about(&self, path: &str) -> Option<u64> {
        self.keeper()?.lines.lock().get(path).copied()
    }

    fn keeper(&self) -> Option<&Keeper> {
        self.session().keeper.get().map(Arc::as_ref)
    }

    fn journals(&self) -> &Journals {
        &self.session().connection.journals
    }
}

impl Connection {
    /// Writes what is still waiting, and that the run has ended.
    pub async fn finish_journals(self: &Arc<Self>, end: &End) -> Result<()> {
        for account in &self.journals.accounts() {
            self.journals.finish(account, end);
            self.flush_journal(account).await?;
        }
        Ok(())
    }

    /// Leaves the note that `status` reads. Root keeps it if the run is root already, so that it is
    /// found whoever logs in.
    pub async fn note_applied(self: &Arc<Self>, run: &Run, end: End) -> Result<()> {
        if self.round_trips() == 0 || end.result == Some(HostResult::Unreachable) {
            return Ok(());
        }
        let host = self.access(self.pool.idle_root().unwrap_or(Account::Login), Vec::new());
        let work = applied_work(&*host.login().await?, run, end);
        if let Err(error) = host.work_on_journal(work).await? {
            tracing::info!("the run cannot be noted for `converge status`: {error}");
        }
        Ok(())
    }

    async fn flush_journal(self: &Arc<Self>, account: &Account) -> Result<()> {
        if !self.journals.has_waiting(account) {
            return Ok(());
        }
        let host = self.access(account.clone(), Vec::new());
        self.journals.locate(account, &*host.login().await?);
        host.send(Vec::new()).await.map(drop)
    }
}
