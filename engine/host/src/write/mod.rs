//! Everything that may change a host goes through the [`Writer`].

mod basis;
mod change;
mod job;
mod many;
mod metadata;
mod replace;
mod staging;
mod turns;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

pub use basis::STALE;
pub use change::{Attributes, Basis, FileAction, FileChange, Source, Time, Write};
pub use job::Job;
pub(crate) use turns::{Turn, Turns};

use crate::ahead::LookAhead;
use crate::session::{Role, Session};
use crate::shell::Sections;
use crate::{Account, Command, Endpoint, HostError, Listener, Output, Reader, Result};

const KILL_LIMIT: Duration = Duration::from_secs(20);

/// Write access to a host. It can do all that a [`Reader`] can.
#[derive(Clone)]
pub struct Writer(Reader, Option<Job>);

impl Writer {
    pub(crate) fn new(session: Session) -> Self {
        Self(Reader(Arc::new(session)), None)
    }

    /// The same access, whose first read may have come early, or else takes guesses with it.
    #[must_use]
    pub fn looking_ahead(&self, ahead: LookAhead) -> Self {
        Self::new(Session::new(self.session().asker.clone(), Role::LookingAhead(ahead)))
    }

    /// The same connection and environment as another account.
    #[must_use]
    pub fn as_account(&self, account: Account) -> Self {
        self.session().asker.connection.access(account, self.environment().to_vec())
    }

    pub fn listen(&self, listener: Listener) {
        _ = self.session().listener.set(listener);
    }

    /// The requests made on the task's connection so far, by any task.
    pub fn round_trips(&self) -> u64 {
        self.session().asker.connection.round_trips()
    }

    /// Runs a command to its end, with the task's environment.
    pub async fn run(&self, command: Command) -> Result<Output> {
        tracing::trace!("run");
        if let Some(job) = &self.1 {
            return self.run_detached(job, command).await;
        }
        let command = command.under(self.environment());
        let output = self.session().run(&command).await;
        if output.is_err() {
            _ = self.kill_request().await;
        }
        output
    }

    /// Kills what the host is still doing for a call that was given up. A job goes on.
    pub async fn kill_request(&self) -> Result<()> {
        let late = |_| HostError::unreachable("the host does not answer");
        tokio::time::timeout(KILL_LIMIT, self.session().kill_request()).await.map_err(late)?
    }

    /// Makes the changes in order, and stops at the first that fails.
    pub async fn change_files(&self, mut changes: &[FileChange]) -> Result<()> {
        while !changes.is_empty() {
            let together = many::count(changes);
            let (first, rest) = changes.split_at(together.max(1).max(metadata::count(changes)));
            self.journal_changes(first).await?;
            if together < 2 || !many::write(self, first).await? {
                self.change_singly(first).await?;
            }
            changes = rest;
        }
        Ok(())
    }

    /// They are all writes, or none is.
    async fn change_singly(&self, changes: &[FileChange]) -> Result<()> {
        for change in changes {
            let FileAction::Write(write) = &change.action else {
                return metadata::apply(self, changes).await;
            };
            self.take_turn(&change.path).await;
            let written = self.write_making_room(change, write).await;
            self.end_turn();
            if let Err(HostError::Stale(_) | HostError::Rejected(_)) = written {
                self.journal_void(&change.path);
            }
            written?;
        }
        Ok(())
    }

    /// The journal's copies must not take the space that the run has freed for this file.
    async fn write_making_room(&self, change: &FileChange, write: &Write) -> Result<()> {
        let written = replace::write_file(self, change, write).await;
        if matches!(written, Err(HostError::Failed(_)))
            && self.release_journals(&write.content).await.unwrap_or(false)
        {
            return replace::write_file(self, change, write).await;
        }
        written
    }

    /// Ends the shells of other accounts, which would keep `userdel` and `usermod` from working.
    pub async fn release_accounts(&self) {
        self.session().asker.connection.close_idle_shells().await;
    }

    /// Starts a new shell for the next request, since a running one keeps its old groups. Without
    /// `become` so would a new one: over SSH a login's groups last as long as its connection.
    pub async fn restart_shell(&self) {
        if self.login().await.map_or(true, |login| login.is_escalated)
            || matches!(self.endpoint(), Endpoint::Docker(_))
        {
            self.session().drop_shell().await;
        }
    }

    /// Drops the whole connection, so that the next request logs in afresh.
    pub async fn reconnect(&self) {
        self.session().drop_shell().await;
        self.session().asker.connection.reset().await;
    }

    pub(crate) fn session(&self) -> &Session {
        &self.0.0
    }

    /// Runs one of our own scripts.
    pub(crate) async fn script(&self, script: String) -> Result<Output> {
        tracing::trace!("write");
        let (mut shell, _change) = self.session().write().await?;
        let ahead = self.take_journal_script();
        let (mut outputs, _) = shell
            .exchange(&Sections::of(ahead.into_iter().chain([script])), &Sections::default())
            .await?;
        let output = outputs.pop().ok_or_else(|| HostError::garbled("a write"));
        outputs.iter().for_each(|journaling| self.check_journaled(journaling));
        output
    }
}

impl Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.0
    }
}
