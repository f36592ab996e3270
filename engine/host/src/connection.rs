//! One host: its transport, opened on first use, and the shells that run over it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::FutureExt;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::ahead::Asker;
use crate::forecast::Forecast;
use crate::journal::Journals;
use crate::lock::{Lock, Target};
use crate::session::{Role, Session};
use crate::shell::Shell;
use crate::ssh::{self, SshOptions};
use crate::transport::{Container, Local, Transport};
use crate::write::Turns;
use crate::{Account, Command, HostError, Network, Result, Writer};

/// sshd allows ten sessions on a connection unless told otherwise.
const MAX_REMOTE_SHELLS: usize = 8;
const MAX_LOCAL_SHELLS: usize = 128;

/// Where a host is and how to log in to it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Endpoint {
    /// The controller, with commands starting in this directory.
    Local(PathBuf),
    Ssh(Box<SshOptions>),
    Docker(Box<Container>),
}

pub struct Connection {
    endpoint: Endpoint,
    network: Arc<Network>,
    transport: tokio::sync::Mutex<Option<Arc<dyn Transport>>>,
    lock: tokio::sync::Mutex<Option<Arc<Lock>>>,
    /// Whether the controller is being worked on as a host, and does not only run errands for others.
    is_claimed: AtomicBool,
    /// Shells that no task is using, oldest first.
    idle: Mutex<Vec<(Account, Shell)>>,
    slots: Arc<Semaphore>,
    round_trips: AtomicU64,
    pub(crate) forecast: Arc<Forecast>,
    pub(crate) journals: Journals,
    pub(crate) turns: Turns,
}

impl Connection {
    pub fn new(endpoint: Endpoint, network: Arc<Network>) -> Arc<Self> {
        let slots = match endpoint {
            Endpoint::Local(_) => MAX_LOCAL_SHELLS,
            Endpoint::Ssh(_) | Endpoint::Docker(_) => MAX_REMOTE_SHELLS,
        };
        let (transport, lock, idle, round_trips, forecast, journals) = Default::default();
        let slots = Arc::new(Semaphore::new(slots));
        Arc::new(Self {
            endpoint,
            network,
            transport,
            lock,
            is_claimed: AtomicBool::new(false),
            idle,
            slots,
            round_trips,
            forecast,
            journals,
            turns: Turns::default(),
        })
    }

    /// Access for one task. Nothing is opened until it is first used.
    pub fn access(
        self: &Arc<Self>,
        account: Account,
        environment: Vec<(String, String)>,
    ) -> Writer {
        Writer::new(Session::new(
            Asker { connection: self.clone(), account, environment },
            Role::Plain,
        ))
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The requests made so far, not counting the start of shells.
    pub fn round_trips(&self) -> u64 {
        self.round_trips.load(Ordering::Relaxed)
    }

    /// Makes a local connection take the machine's lock, from its next use on.
    pub fn claim(&self) {
        self.is_claimed.store(true, Ordering::Relaxed);
    }

    /// Takes that back, and lets go of the lock.
    pub fn disclaim(&self) {
        self.is_claimed.store(false, Ordering::Relaxed);
        if let Ok(mut lock) = self.lock.try_lock() {
            *lock = None;
        }
    }

    /// Drops the transport, so that the next use logs in afresh.
    pub async fn reset(&self) {
        let _change = self.network.changes.begin();
        self.idle.lock().clear();
        *self.lock.lock().await = None;
        *self.transport.lock().await = None;
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub(crate) fn count_round_trip(&self) {
        self.round_trips.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) async fn transport(&self) -> Result<Arc<dyn Transport>> {
        let mut current = self.transport.lock().await;
        if let Some(open) = current.as_ref().filter(|transport| !transport.is_closed()) {
            return Ok(open.clone());
        }
        *current = None;
        let fresh: Arc<dyn Transport> = match &self.endpoint {
            Endpoint::Local(directory) => Arc::new(Local { directory: directory.clone() }),
            Endpoint::Ssh(options) => ssh::connect(options, &self.network).boxed().await?,
            Endpoint::Docker(container) => {
                container.check().await?;
                Arc::new(Container::clone(container))
            }
        };
        Ok(current.insert(fresh).clone())
    }

    /// An idle shell of the account that has this resident, or a new one, with the right to hold it.
    pub(crate) async fn borrow(
        &self,
        account: &Account,
        resident: Option<&Command>,
    ) -> Result<(Shell, OwnedSemaphorePermit)> {
        let closed = |_| HostError::unreachable("the connection was closed");
        let slot = self.slots.clone().acquire_owned().await.map_err(closed)?;
        let was_open = self.transport.lock().await.as_ref().is_some_and(|open| !open.is_closed());
        let shell = match self.locked_shell(account, resident).await {
            Err(HostError::Lost(reason)) if was_open => {
                tracing::info!("{reason}; connecting again");
                self.reset().await;
                self.locked_shell(account, resident).await
            }
            shell => shell,
        };
        Ok((shell?, slot))
    }

    async fn locked_shell(&self, account: &Account, resident: Option<&Command>) -> Result<Shell> {
        let transport = self.transport().await?;
        let shell = async {
            match self.take_idle(account, resident) {
                Some(shell) => Ok(shell),
                None => Shell::start(&*transport, account).boxed().await,
            }
        };
        let (shell, locked) = futures::join!(shell, self.hold_lock(&*transport));
        // Where both fail, the shell's reason is the more telling.
        shell.and_then(|shell| locked.map(|()| shell))
    }

    async fn hold_lock(&self, transport: &dyn Transport) -> Result<()> {
        let Some(locks) = &self.network.locks else { return Ok(()) };
        let target = match &self.endpoint {
            Endpoint::Ssh(options) => Target { transport, name: &options.host, is_local: false },
            Endpoint::Local(_) if self.is_claimed.load(Ordering::Relaxed) => {
                Target { transport, name: "this machine", is_local: true }
            }
            Endpoint::Local(_) | Endpoint::Docker(_) => return Ok(()),
        };
        let mut lock = self.lock.lock().await;
        if lock.as_ref().is_none_or(|lock| lock.is_lost()) {
            *lock = Some(locks.take(&target, &self.network).await?);
        }
        Ok(())
    }

    fn take_idle(&self, account: &Account, resident: Option<&Command>) -> Option<Shell> {
        let mut idle = self.idle.lock();
        idle.retain(|(_, shell)| shell.is_usable());
        let fits = |(owner, shell): &(Account, Shell)| {
            owner == account && shell.resident.as_ref() == resident
        };
        if let Some(index) = idle.iter().rposition(fits) {
            return Some(idle.remove(index).1);
        }
        let surplus = idle.len().saturating_sub(self.slots.available_permits());
        idle.drain(..surplus);
        None
    }

    pub(crate) fn give_back(&self, account: Account, shell: Shell) {
        self.idle.lock().push((account, shell));
    }

    pub(crate) async fn close_idle_shells(&self) {
        let shells = std::mem::take(&mut *self.idle.lock());
        futures::future::join_all(shells.into_iter().map(|(_, shell)| shell.close())).await;
    }
}
