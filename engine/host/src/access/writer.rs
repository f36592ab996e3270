//! Everything that may change a host goes through the [`Writer`].

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use converge_connect::{Account, Endpoint};
use futures::FutureExt;

use super::{Connection, Job, Reader, Session};
use crate::backend::Listener;
use crate::changes::Change;
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::overlay::OverlayView;
use crate::prefetch::{Prefetching, Role};

const KILL_LIMIT: Duration = Duration::from_secs(20);

/// Write access to a host. It can do all that a [`Reader`] can.
#[derive(Clone)]
pub struct Writer {
    reader: Reader,
    job: Option<Job>,
}

impl Writer {
    pub(super) fn new(session: Arc<Session>) -> Self {
        Self { reader: Reader(session), job: None }
    }

    /// The same access, whose reads may have come early, or else take guesses with them.
    #[must_use]
    pub fn with_prefetching(&self, prefetching: Prefetching) -> Self {
        Self::new(self.session().in_role(Role::Prefetching(prefetching)))
    }

    /// The same connection and environment as another account.
    #[must_use]
    pub fn as_account(&self, account: Account) -> Self {
        self.session().connection.access(account, self.environment().to_vec())
    }

    /// As [`Self::as_account`], but for the same task: it has its journal, and if it `checks` its overlay.
    #[must_use]
    pub fn as_other(&self, account: Account, checks: bool) -> Self {
        let other = self.as_account(account);
        if let Some(keeper) = self.session().keeper.get() {
            _ = other.session().keeper.set(keeper.clone());
        }
        if checks && self.overlay().is_some() {
            other.read_through_overlay();
        }
        other
    }

    /// The same connection and account with another `environment`.
    #[must_use]
    pub fn with_environment(&self, environment: Vec<(String, String)>) -> Self {
        self.session().connection.access(self.account().clone(), environment)
    }

    /// The same account over a connection of its own, which takes no lock.
    #[must_use]
    pub fn as_onlooker(&self) -> Self {
        let pool = self.pool();
        let coordinator = Arc::new(pool.coordinator.for_onlooker());
        Connection::new(pool.endpoint.clone(), pool.choice, coordinator)
            .access(self.account().clone(), Vec::new())
    }

    /// The controller as a host, with the task's environment.
    #[must_use]
    pub fn on_controller(&self, directory: PathBuf) -> Self {
        self.local_access(directory)
    }

    /// The same access, but each command runs as a job and survives a dropped connection.
    #[must_use]
    pub fn detached(&self, job: Job) -> Self {
        Self { reader: self.reader.clone(), job: Some(job) }
    }

    /// Makes this access read the host as the dry run so far would have left it.
    pub fn read_through_overlay(&self) {
        _ = self.session().view.set(OverlayView::new(self.session().connection.overlay.clone()));
    }

    /// How often an answer on this connection may have come from the overlay.
    pub fn overlay_hits(&self) -> u64 {
        self.session().connection.overlay.things.hits()
    }

    pub fn listen(&self, listener: Listener) {
        _ = self.session().listener.set(listener);
    }

    /// The requests made on the task's connection so far, by any task.
    pub fn round_trips(&self) -> u64 {
        self.pool().round_trips()
    }

    /// Runs a command to its end, with the task's environment.
    pub async fn run(&self, command: Command) -> Result<Output> {
        tracing::trace!("run");
        if let Some(job) = &self.job {
            return self.run_detached(job, command).boxed().await;
        }
        let output = self.session().host.run(&command, self.session().listener.get()).boxed().await;
        if output.is_err() {
            _ = self.kill_request().await;
        }
        output
    }

    /// For a change that this access does not make itself. It lasts as long as what is returned.
    #[must_use]
    pub fn begin_other_change(&self) -> Change {
        self.requester().changes().begin()
    }

    /// Kills what the host is still doing for a call that was given up. A job goes on.
    pub async fn kill_request(&self) -> Result<()> {
        let late = |_| HostError::unreachable("the host does not answer");
        let killed = tokio::time::timeout(KILL_LIMIT, self.session().host.loan.kill_request());
        killed.await.map_err(late)?
    }

    /// Ends the back ends of other accounts, which would keep `userdel` and `usermod` from working.
    pub async fn release_accounts(&self) {
        self.pool().close_idle().await;
    }

    /// Starts a new back end for the next request, since a running one keeps its old groups. Without
    /// `become` so would a new one: over SSH a login's groups last as long as its connection.
    pub async fn renew_login(&self) {
        if self.login().await.map_or(true, |login| login.is_escalated)
            || matches!(self.endpoint(), Endpoint::Guest(_))
        {
            self.session().host.loan.abandon().await;
        }
    }

    /// Drops the whole connection, so that the next request logs in afresh.
    pub async fn reconnect(&self) {
        self.session().host.loan.abandon().await;
        self.pool().reset().await;
    }

    pub(super) fn session(&self) -> &Session {
        &self.reader.0
    }
}

impl Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}
