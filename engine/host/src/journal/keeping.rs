//! A connection's journals, and when they are written.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_lang::Diagnostic;
use parking_lot::Mutex;

use super::hidden::Hidden;
use super::script::Journal;
use super::{Entry, Keeper, next_moment};
use crate::read::StatOf;
use crate::write::Source;
use crate::{Account, Connection, Output, Result, Writer};

#[derive(Default)]
pub(crate) struct Journals {
    /// One for each account that has had something to note, the login account's first.
    by_account: Mutex<Vec<Journal>>,
    pub(super) hidden: Mutex<Hidden>,
    has_gap: AtomicBool,
}

impl Journals {
    fn with<T>(&self, account: &Account, work: impl FnOnce(&mut Journal) -> T) -> Option<T> {
        self.by_account.lock().iter_mut().find(|journal| journal.account == *account).map(work)
    }

    /// Undo starts from the login account's journal, so that one is told of any other.
    fn start(&self, account: &Account, keeper: &Keeper) {
        let mut journals = self.by_account.lock();
        for account in [&Account::Login, account] {
            if journals.iter().any(|journal| journal.account == *account) {
                continue;
            }
            if let (Account::Become(other), Some(first)) = (account, journals.first_mut()) {
                first.add_bare(Entry::Account { user: other.user.clone() });
            }
            journals.push(Journal::new(account.clone(), keeper.run.clone()));
        }
    }

    fn accounts(&self) -> Vec<Account> {
        self.by_account.lock().iter().map(|journal| journal.account.clone()).collect()
    }
}

impl Writer {
    /// Makes this access journal what it changes.
    pub fn keep_journal(&self, keeper: Keeper) {
        _ = self.session().keeper.set(keeper);
    }

    /// Notes something that undoes nothing. It is written later.
    pub fn journal_later(&self, entry: Entry) {
        self.with_journal(|journal, keeper| journal.add(next_moment(), keeper, entry));
    }

    /// Writes the entries at once, as for something that is about to be changed.
    pub async fn journal_now(&self, entries: Vec<Entry>) -> Result<()> {
        if entries.is_empty() || !self.prepare_journal().await? {
            return Ok(());
        }
        let is_hidden = self.session().keeper.get().is_some_and(|keeper| keeper.is_hidden);
        for entry in entries {
            let tells = is_hidden && matches!(entry, Entry::Unit { .. });
            self.journal_later(if tells { hidden_change() } else { entry });
        }
        self.script(":".into()).await.map(drop)
    }

    /// False if no journal is kept. The login account's names this one before that has anything
    /// to undo.
    pub(super) async fn prepare_journal(&self) -> Result<bool> {
        if self.session().keeper.get().is_none() {
            return Ok(false);
        }
        let (asker, login) = (&self.session().asker, self.login().await?);
        let is_new = self.with_journal(|journal, _| journal.locate(&login));
        if is_new == Some(true) && asker.account != Account::Login {
            asker.connection.flush_journal(&Account::Login).await?;
        }
        Ok(true)
    }

    pub(super) fn with_journal<T>(
        &self,
        work: impl FnOnce(&mut Journal, &Keeper) -> T,
    ) -> Option<T> {
        let (keeper, account) = (self.session().keeper.get()?, &self.session().asker.account);
        self.journals().start(account, keeper);
        self.journals().with(account, |journal| work(journal, keeper))
    }

    pub(super) fn journals(&self) -> &Journals {
        &self.session().asker.connection.journals
    }

    pub(crate) fn take_journal_script(&self) -> Option<String> {
        self.journals().with(&self.session().asker.account, Journal::take_script)?
    }

    /// A full disk must not stop the run that would free it, so this only warns.
    pub(crate) fn check_journaled(&self, output: &Output) {
        if output.succeeded() {
            return;
        }
        self.journals().has_gap.store(true, Ordering::Relaxed);
        let warning = format!(
            "a journal cannot be written, so this run cannot be undone: {}",
            output.complaint()
        );
        let warnings = &self.session().asker.connection.network().warnings;
        warnings.warn(Diagnostic::invalid(warning).hint("`--no-journal` keeps none"));
    }

    /// Gives up this run's copies on a disk that is short of room for the content. Returns whether
    /// any went.
    pub(crate) async fn release_journals(&self, content: &Source) -> Result<bool> {
        let bytes = match content {
            Source::Bytes(bytes) => bytes.len() as u64,
            Source::Controller(path) => path.metadata().map_or(0, |about| about.len()),
            Source::Host(path) => self.read(StatOf::target(path)).await?.map_or(0, |it| it.size),
        };
        let mut has_gained = false;
        for account in self.journals().accounts() {
            let script = self.journals().with(&account, |journal| journal.release_script(bytes));
            let Some(script) = script.flatten() else { continue };
            let output = match account == self.session().asker.account {
                true => self.script(script).await?,
                false => self.as_account(account).script(script).await?,
            };
            has_gained |= output.succeeded();
        }
        Ok(has_gained)
    }
}

pub(super) fn hidden_change() -> Entry {
    Entry::Omitted { why: "it has `no_log`".into() }
}

impl Connection {
    /// Writes what is still waiting, and that the run has ended.
    pub async fn finish_journals(self: &Arc<Self>) -> Result<()> {
        for account in &self.journals.accounts() {
            self.journals.with(account, |journal| {
                if self.journals.has_gap.load(Ordering::Relaxed) {
                    let why = "a part of the journal could not be written".into();
                    journal.add_bare(Entry::Omitted { why });
                }
                journal.add_bare(Entry::Finished);
            });
            self.flush_journal(account).await?;
        }
        Ok(())
    }

    async fn flush_journal(self: &Arc<Self>, account: &Account) -> Result<()> {
        if self.journals.with(account, |journal| journal.has_waiting()) != Some(true) {
            return Ok(());
        }
        let host = self.access(account.clone(), Vec::new());
        let login = host.login().await?;
        self.journals.with(account, |journal| journal.locate(&login));
        host.script(":".into()).await.map(drop)
    }
}
