//! A connection's journals: the layer that turns changes into work that travels ahead of them.

use std::sync::atomic::{AtomicBool, Ordering};

use converge_connect::Account;
use converge_ops::JournalWork;
use parking_lot::Mutex;

use super::account::Journal;
use super::changes::Notes;
use super::hidden::Hidden;
use super::{End, Entry, Keeper, next_moment};
use crate::login::Login;
use crate::write::FileChange;

#[derive(Default)]
pub(crate) struct Journals {
    /// One for each account that has had something to note, the login account's first.
    by_account: Mutex<Vec<Journal>>,
    hidden: Mutex<Hidden>,
    has_gap: AtomicBool,
}

impl Journals {
    /// Undo starts from the login account's journal, so that one is told of any other.
    pub fn start(&self, account: &Account, keeper: &Keeper) {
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

    /// Returns whether it was not known yet where the account has its journal.
    pub fn locate(&self, account: &Account, login: &Login) -> bool {
        self.with(account, |journal| journal.locate(login)) == Some(true)
    }

    pub fn add(&self, account: &Account, keeper: &Keeper, entry: Entry) {
        self.start(account, keeper);
        self.with(account, |journal| journal.add(next_moment(), keeper, entry));
    }

    pub fn add_changes(
        &self,
        account: &Account,
        keeper: &Keeper,
        login: &Login,
        changes: &[&FileChange],
    ) {
        let mut hidden = self.hidden.lock();
        self.with(account, |journal| {
            Notes { journal, keeper, login }.add_all(changes, &mut hidden)
        });
    }

    pub fn finish(&self, account: &Account, end: &End) {
        self.with(account, |journal| {
            if self.has_gap.load(Ordering::Relaxed) {
                let why = "a part of the journal could not be written".into();
                journal.add_bare(Entry::Omitted { why });
            }
            journal.add_bare(Entry::Finished(end.clone()));
        });
    }

    pub fn note_gap(&self) {
        self.has_gap.store(true, Ordering::Relaxed);
    }

    /// When the first task with `no_log` acted, by the host's clock.
    pub fn hidden_since(&self) -> Option<f64> {
        self.hidden.lock().since
    }

    pub fn hide_since(&self, since: f64) {
        *self.hidden.lock() = Hidden::since(since);
    }

    pub fn has_waiting(&self, account: &Account) -> bool {
        self.with(account, |journal| journal.has_waiting()) == Some(true)
    }

    pub fn take_work(&self, account: &Account) -> Option<JournalWork> {
        self.with(account, Journal::take_work)?
    }

    /// For each account, work that succeeds if it has made room for so many bytes.
    pub fn releasing(&self, bytes: u64) -> Vec<(Account, JournalWork)> {
        let work = |journal: &Journal| Some((journal.account.clone(), journal.releasing(bytes)?));
        self.by_account.lock().iter().filter_map(work).collect()
    }

    pub fn accounts(&self) -> Vec<Account> {
        self.by_account.lock().iter().map(|journal| journal.account.clone()).collect()
    }

    fn with<T>(&self, account: &Account, work: impl FnOnce(&mut Journal) -> T) -> Option<T> {
        self.by_account.lock().iter_mut().find(|journal| journal.account == *account).map(work)
    }
}
