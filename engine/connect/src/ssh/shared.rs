//! What a run's SSH connections have in common: jump hosts, turns to log in, and answers given.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use russh::keys::PrivateKey;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Failure;
use super::link::{self, Link};
use super::options::Settings;

/// sshd starts to drop connections when ten have not logged in yet, and Dropbear at five.
const LOGINS_AT_ONCE: usize = 5;

#[derive(Default)]
pub(crate) struct Shared {
    jumps: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Option<Jump>>>>>,
    turns: Mutex<HashMap<String, Arc<Semaphore>>>,
    /// Lines of known_hosts for the keys that the user has confirmed; no file may have kept them.
    pub(super) confirmed_hosts: Mutex<String>,
    /// The key files whose passphrase was asked for, and the key if it was given.
    pub(super) unlocked_keys: Mutex<HashMap<PathBuf, Option<Arc<PrivateKey>>>>,
}

struct Jump {
    link: Result<Arc<Link>, Failure>,
    since: Instant,
}

impl Shared {
    /// The one connection to a jump host. Those who waited for an attempt share its failure too.
    pub(super) async fn jump(&self, settings: &Settings) -> Result<Arc<Link>, Failure> {
        let (asked, slot) = (Instant::now(), self.slot(settings));
        let mut slot = slot.lock().await;
        let is_current = |jump: &Jump| match &jump.link {
            Ok(link) => !link.handle.is_closed(),
            Err(Failure::Permanent(_) | Failure::Beyond(_)) => true,
            Err(_) => jump.since > asked,
        };
        let jump = match slot.take().filter(is_current) {
            Some(jump) => jump,
            None => Jump { link: link::open(settings).await.map(Arc::new), since: Instant::now() },
        };
        slot.insert(jump).link.clone()
    }

    /// For a connection that may be dead without knowing it yet. Those who use it keep it.
    pub(super) async fn forget_jump(&self, settings: &Settings) {
        *self.slot(settings).lock().await = None;
    }

    pub(super) async fn turn_to_log_in(&self, settings: &Settings) -> Option<OwnedSemaphorePermit> {
        let fresh = || Arc::new(Semaphore::new(LOGINS_AT_ONCE));
        let turns = self.turns.lock().entry(settings.way()).or_insert_with(fresh).clone();
        turns.acquire_owned().await.ok()
    }

    fn slot(&self, settings: &Settings) -> Arc<tokio::sync::Mutex<Option<Jump>>> {
        let login = format!("{}@{} {:?}", settings.user, settings.way(), settings.key_files);
        self.jumps.lock().entry(login).or_default().clone()
    }
}
