//! One task's loan of a back end.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use converge_connect::Account;
use futures::FutureExt;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard, OwnedSemaphorePermit};

use super::{Pool, Worker};
use crate::backend::State;
use crate::changes::{Change, Changes};
use crate::command::{Answer, Command};
use crate::error::Result;
use crate::login::Login;

/// For how long a back end may have been silent and still get a request without showing that it is
/// there. A change cannot be tried again, and a read can.
const TRUSTED_FOR_CHANGE: Duration = Duration::from_secs(5);
const TRUSTED_FOR_READ: Duration = Duration::from_secs(60);

pub type Borrowed<'a> = MappedMutexGuard<'a, Worker>;

/// All that an answer depends on, besides the read and the host's state.
#[derive(Clone)]
pub struct Requester {
    pub pool: Arc<Pool>,
    pub account: Account,
    pub environment: Vec<(String, String)>,
}

impl Requester {
    pub fn changes(&self) -> &Arc<Changes> {
        &self.pool.coordinator.changes
    }
}

impl PartialEq for Requester {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pool, &other.pool)
            && (&self.account, &self.environment) == (&other.account, &other.environment)
    }
}

/// Borrows a back end on first use, and returns it when dropped if it is still in step.
pub struct Loan {
    pub requester: Requester,
    held: Mutex<Option<(Worker, OwnedSemaphorePermit)>>,
}

impl Loan {
    pub fn new(requester: Requester) -> Self {
        Self { requester, held: Mutex::default() }
    }

    pub async fn login(&self) -> Result<Arc<Login>> {
        Ok(self.backend(None).await?.login().clone())
    }

    /// Waits for the answers that the back end still owes.
    pub async fn catch_up(&self) -> Result<()> {
        self.backend(None).await?.catch_up().await;
        Ok(())
    }

    /// The back end, for one request that changes nothing.
    pub async fn for_read(&self) -> Result<Borrowed<'_>> {
        self.for_request(TRUSTED_FOR_READ, None).await
    }

    /// The back end, for one request that may change the host.
    pub async fn for_change(&self) -> Result<(Borrowed<'_>, Change)> {
        let change = self.requester.changes().begin();
        Ok((self.for_request(TRUSTED_FOR_CHANGE, None).boxed().await?, change))
    }

    /// The same for a command, which may do anything.
    pub async fn for_command(&self) -> Result<(Borrowed<'_>, Change)> {
        let (backend, mut change) = self.for_change().await?;
        self.requester.pool.make_way_for(&backend, &mut change).await;
        Ok((backend, change))
    }

    pub async fn converse(&self, program: &Command, request: &str) -> Result<Answer> {
        let mut change = self.requester.changes().begin();
        let mut backend = self.for_request(TRUSTED_FOR_CHANGE, Some(program)).await?;
        self.requester.pool.make_way_for(&backend, &mut change).await;
        backend.converse(program.to_op(&[]), request).await
    }

    /// Lets go of the back end, so that the next request starts another.
    pub async fn abandon(&self) {
        self.held.lock().await.take();
    }

    /// Lets other tasks use the back end until the next request.
    pub async fn give_back(&self) {
        if let Some((worker, _slot)) = self.held.lock().await.take() {
            self.requester.pool.give_back(worker);
        }
    }

    /// Kills what the back end is still doing for a request that was given up.
    pub async fn kill_request(&self) -> Result<()> {
        let is_busy = |(worker, _): &mut (Worker, _)| worker.backend.state() == State::Busy;
        let Some((busy, _slot)) = self.held.lock().await.take_if(is_busy) else { return Ok(()) };
        let _change = self.requester.changes().begin();
        busy.backend.kill().await
    }

    async fn for_request(
        &self,
        trusted: Duration,
        resident: Option<&Command>,
    ) -> Result<Borrowed<'_>> {
        self.requester.pool.round_trips.fetch_add(1, Ordering::Relaxed);
        // If that fails, the back end is replaced.
        self.backend(resident).await?.catch_up().await;
        let mut backend = self.backend(resident).await?;
        if backend.last_heard().elapsed() < trusted || backend.ping().await {
            return Ok(backend);
        }
        drop(backend);
        tracing::info!("the idle connection was lost; connecting again");
        self.requester.pool.reset().await;
        self.backend(resident).await
    }

    async fn backend(&self, resident: Option<&Command>) -> Result<Borrowed<'_>> {
        let Requester { pool, account, .. } = &self.requester;
        let mut guard = self.held.lock().await;
        let held = match guard.take() {
            Some(held) if held.0.fits(account, resident) => held,
            other => {
                if let Some((worker, _slot)) = other {
                    pool.give_back(worker);
                }
                pool.borrow(account, resident).boxed().await?
            }
        };
        Ok(MutexGuard::map(guard, |slot| &mut slot.insert(held).0))
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some((worker, _slot)) = self.held.get_mut().take() {
            self.requester.pool.give_back(worker);
        }
    }
}
