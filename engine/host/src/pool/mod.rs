//! One host's transport, opened on first use, and the back ends that run over it.

mod loan;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use converge_connect::transport::Transport;
use converge_connect::{Account, Endpoint, Starter};
use futures::FutureExt;
pub use loan::{Borrowed, Loan, Requester};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::backend::{Backend, BackendChoice, Launcher, State, TrailingAnswers};
use crate::changes::{Change, Generation, Outdated};
use crate::command::Command;
use crate::coordinator::Coordinator;
use crate::error::{HostError, Result};
use crate::lock::{Lock, Target};

/// sshd allows ten sessions on a connection unless told otherwise.
const MOST_REMOTE: usize = 8;
const MOST_LOCAL: usize = 128;

pub struct Pool {
    pub endpoint: Endpoint,
    pub coordinator: Arc<Coordinator>,
    pub choice: BackendChoice,
    launcher: Launcher,
    transport: tokio::sync::Mutex<Option<Arc<dyn Transport>>>,
    lock: tokio::sync::Mutex<Option<Arc<Lock>>>,
    /// Whether the controller is being worked on as a host, and does not only run errands for others.
    is_claimed: AtomicBool,
    /// Those that no task is using, oldest first.
    idle: Mutex<Vec<Worker>>,
    slots: Arc<Semaphore>,
    round_trips: AtomicU64,
}

/// A back end, and what it is for.
pub struct Worker {
    account: Account,
    /// The program that is to take its place.
    resident: Option<Command>,
    backend: Box<dyn Backend>,
    started_in: Generation,
    late_recipient: Option<LateRecipient>,
}

/// Gets a request's [late answers](Backend::late_answers), and for how long they were waited for.
type LateRecipient = Box<dyn FnOnce(TrailingAnswers, Duration) + Send + Sync>;

impl Deref for Worker {
    type Target = dyn Backend;

    fn deref(&self) -> &Self::Target {
        &*self.backend
    }
}

impl DerefMut for Worker {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.backend
    }
}

impl Worker {
    pub fn pass_late_answers_to(
        &mut self,
        recipient: impl FnOnce(TrailingAnswers, Duration) + Send + Sync + 'static,
    ) {
        self.late_recipient = Some(Box::new(recipient));
    }

    async fn catch_up(&mut self) {
        let started = Instant::now();
        let answers = self.backend.late_answers().await;
        if let Some(recipient) = self.late_recipient.take() {
            recipient(answers, started.elapsed());
        }
    }

    fn fits(&self, account: &Account, resident: Option<&Command>) -> bool {
        self.is_ready() && self.account == *account && self.resident.as_ref() == resident
    }

    /// Ansible becomes anew for each task, but keeps its login.
    fn is_current(&self, now: Generation) -> bool {
        !self.login().is_escalated || now.keeps(self.started_in, self.login().uid == 0)
    }

    fn is_ready(&self) -> bool {
        self.backend.state() == State::Ready
    }
}

impl Pool {
    pub fn new(endpoint: Endpoint, choice: BackendChoice, coordinator: Arc<Coordinator>) -> Self {
        let slots = match endpoint {
            Endpoint::Local(_) => MOST_LOCAL,
            Endpoint::Ssh(_) | Endpoint::Guest(_) => MOST_REMOTE,
        };
        Self {
            endpoint,
            coordinator,
            choice,
            launcher: Launcher::default(),
            transport: Default::default(),
            lock: Default::default(),
            is_claimed: AtomicBool::new(false),
            idle: Mutex::default(),
            slots: Arc::new(Semaphore::new(slots)),
            round_trips: AtomicU64::new(0),
        }
    }

    pub fn round_trips(&self) -> u64 {
        self.round_trips.load(Ordering::Relaxed)
    }

    pub fn set_claimed(&self, is_claimed: bool) {
        self.is_claimed.store(is_claimed, Ordering::Relaxed);
        if !is_claimed && let Ok(mut lock) = self.lock.try_lock() {
            *lock = None;
        }
    }

    /// Drops the transport, so that the next use logs in afresh.
    pub async fn reset(&self) {
        let _change = self.coordinator.changes.begin();
        self.idle.lock().clear();
        *self.lock.lock().await = None;
        *self.transport.lock().await = None;
    }

    pub async fn transport(&self) -> Result<Arc<dyn Transport>> {
        if let Some(stand_in) = &self.coordinator.stand_in {
            return Ok(stand_in.clone());
        }
        let mut current = self.transport.lock().await;
        if let Some(open) = current.as_ref().filter(|transport| !transport.is_closed()) {
            return Ok(open.clone());
        }
        *current = None;
        Ok(current.insert(self.endpoint.connect(&self.coordinator.network).await?).clone())
    }

    /// The way to root for which a back end is at hand.
    pub fn idle_root(&self) -> Option<Account> {
        let idle = self.idle.lock();
        idle.iter().rfind(|worker| worker.login().uid == 0).map(|worker| worker.account.clone())
    }

    pub async fn close_idle(&self) {
        self.close_idle_if(|_| true).await;
    }

    /// What root runs may change other accounts. Their back ends would stand in its way, and
    /// afterwards keep their old groups.
    async fn make_way_for(&self, worker: &Worker, change: &mut Change) {
        if worker.login().uid == 0 {
            change.outdate(Outdated::AllButRoots);
            self.close_idle_if(|other| other.login().is_escalated && other.login().uid != 0).await;
        }
    }

    async fn close_idle_if(&self, is_meant: fn(&Worker) -> bool) {
        let workers: Vec<_> = self.idle.lock().extract_if(.., |worker| is_meant(worker)).collect();
        futures::future::join_all(workers.into_iter().map(|worker| worker.backend.close())).await;
    }

    /// An idle worker or a new one, with the right to hold it.
    async fn borrow(
        &self,
        account: &Account,
        resident: Option<&Command>,
    ) -> Result<(Worker, OwnedSemaphorePermit)> {
        let closed = |_| HostError::unreachable("the connection was closed");
        let slot = self.slots.clone().acquire_owned().await.map_err(closed)?;
        let was_open = self.transport.lock().await.as_ref().is_some_and(|open| !open.is_closed());
        let worker = match self.locked_worker(account, resident).await {
            Err(HostError::Lost(reason)) if was_open => {
                tracing::info!("{reason}; connecting again");
                self.reset().await;
                self.locked_worker(account, resident).await
            }
            worker => worker,
        };
        Ok((worker?, slot))
    }

    async fn locked_worker(&self, account: &Account, resident: Option<&Command>) -> Result<Worker> {
        let transport = self.transport().await?;
        let worker = async {
            match self.take_idle(account, resident) {
                Some(worker) => Ok(worker),
                None => self.start(&transport, account, resident).boxed().await,
            }
        };
        let (worker, locked) = futures::join!(worker, self.hold_lock(&*transport));
        // Where both fail, the worker's reason is the more telling.
        worker.and_then(|worker| locked.map(|()| worker))
    }

    async fn start(
        &self,
        transport: &Arc<dyn Transport>,
        account: &Account,
        resident: Option<&Command>,
    ) -> Result<Worker> {
        let choice = if resident.is_some() { BackendChoice::Shell } else { self.choice };
        let started_in = self.coordinator.changes.generation();
        let starter = Starter::new(transport.clone(), account);
        let backend = match &self.coordinator.stand_in {
            Some(stand_in) => stand_in.start(),
            None => self.launcher.start(&self.endpoint, starter, choice).await?,
        };
        let (account, resident) = (account.clone(), resident.cloned());
        Ok(Worker { account, resident, backend, started_in, late_recipient: None })
    }

    async fn hold_lock(&self, transport: &dyn Transport) -> Result<()> {
        let Some(locks) = &self.coordinator.locks else { return Ok(()) };
        let target = match &self.endpoint {
            Endpoint::Ssh(options) => Target { transport, name: &options.host, is_local: false },
            Endpoint::Local(_) if self.is_claimed.load(Ordering::Relaxed) => {
                Target { transport, name: "this machine", is_local: true }
            }
            Endpoint::Local(_) | Endpoint::Guest(_) => return Ok(()),
        };
        let mut lock = self.lock.lock().await;
        if lock.as_ref().is_none_or(|lock| lock.is_lost()) {
            *lock = Some(locks.take(&target, &self.coordinator.network).await?);
        }
        Ok(())
    }

    fn take_idle(&self, account: &Account, resident: Option<&Command>) -> Option<Worker> {
        let mut idle = self.idle.lock();
        let now = self.coordinator.changes.generation();
        idle.retain(|worker| worker.is_ready() && worker.is_current(now));
        if let Some(index) = idle.iter().rposition(|worker| worker.fits(account, resident)) {
            return Some(idle.remove(index));
        }
        let surplus = idle.len().saturating_sub(self.slots.available_permits());
        idle.drain(..surplus);
        None
    }

    fn give_back(&self, worker: Worker) {
        if worker.is_ready() {
            self.idle.lock().push(worker);
        }
    }
}
