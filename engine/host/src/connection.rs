//! One host: its transport, opened on first use, and the shells that run over it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use converge_lang::Warnings;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::session::Session;
use crate::shell::Shell;
use crate::ssh::{self, SshOptions};
use crate::transport::{Local, Transport};
use crate::{Account, HostError, Result, Writer};

/// sshd allows ten sessions on a connection unless told otherwise.
const MAX_SSH_SHELLS: usize = 8;
const MAX_LOCAL_SHELLS: usize = 128;

/// Where a host is and how to log in to it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Endpoint {
    /// The controller, with commands starting in this directory.
    Local(PathBuf),
    Ssh(Box<SshOptions>),
}

pub struct Connection {
    endpoint: Endpoint,
    warnings: Warnings,
    transport: tokio::sync::Mutex<Option<Arc<dyn Transport>>>,
    /// Shells that no task is using, oldest first.
    idle: Mutex<Vec<(Account, Shell)>>,
    slots: Arc<Semaphore>,
    round_trips: AtomicU64,
}

impl Connection {
    pub fn new(endpoint: Endpoint, warnings: Warnings) -> Arc<Self> {
        let slots = match endpoint {
            Endpoint::Local(_) => MAX_LOCAL_SHELLS,
            Endpoint::Ssh(_) => MAX_SSH_SHELLS,
        };
        Arc::new(Self {
            endpoint,
            warnings,
            transport: tokio::sync::Mutex::default(),
            idle: Mutex::default(),
            slots: Arc::new(Semaphore::new(slots)),
            round_trips: AtomicU64::new(0),
        })
    }

    /// Access for one task. Nothing is opened until it is first used.
    pub fn access(
        self: &Arc<Self>,
        account: Account,
        environment: Vec<(String, String)>,
    ) -> Writer {
        Writer::new(Session::new(self.clone(), account, environment))
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The requests made so far, not counting the start of shells.
    pub fn round_trips(&self) -> u64 {
        self.round_trips.load(Ordering::Relaxed)
    }

    /// Drops the transport, so that the next use logs in afresh.
    pub async fn reset(&self) {
        self.idle.lock().clear();
        *self.transport.lock().await = None;
    }

    pub(crate) fn count_round_trip(&self) {
        self.round_trips.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) async fn transport(&self) -> Result<Arc<dyn Transport>> {
        let mut current = self.transport.lock().await;
        if let Some(open) = current.as_ref().filter(|transport| !transport.is_closed()) {
            return Ok(open.clone());
        }
        let fresh: Arc<dyn Transport> = match &self.endpoint {
            Endpoint::Local(directory) => Arc::new(Local { directory: directory.clone() }),
            Endpoint::Ssh(options) => ssh::connect(options, &self.warnings).await?,
        };
        Ok(current.insert(fresh).clone())
    }

    /// An idle shell of the account, or a new one, with the right to hold it.
    pub(crate) async fn borrow(&self, account: &Account) -> Result<(Shell, OwnedSemaphorePermit)> {
        let closed = |_| HostError::unreachable("the connection was closed");
        let slot = self.slots.clone().acquire_owned().await.map_err(closed)?;
        let shell = match self.take_idle(account) {
            Some(shell) => shell,
            None => Shell::start(&*self.transport().await?, account).await?,
        };
        Ok((shell, slot))
    }

    fn take_idle(&self, account: &Account) -> Option<Shell> {
        let mut idle = self.idle.lock();
        idle.retain(|(_, shell)| shell.is_usable());
        if let Some(index) = idle.iter().position(|(owner, _)| owner == account) {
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
