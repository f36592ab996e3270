//! One way to one host, and what a run has done there.

use std::sync::Arc;

use converge_connect::{Account, Endpoint};

use super::{Session, Writer};
use crate::backend::BackendChoice;
use crate::coordinator::Coordinator;
use crate::journal::Journals;
use crate::overlay::Overlay;
use crate::pool::{Pool, Requester};
use crate::prefetch::Role;
use crate::write::Turns;

pub struct Connection {
    pub(super) pool: Arc<Pool>,
    pub(super) overlay: Arc<Overlay>,
    pub(super) journals: Journals,
    pub(super) turns: Turns,
}

impl Connection {
    pub fn new(
        endpoint: Endpoint,
        choice: BackendChoice,
        coordinator: Arc<Coordinator>,
    ) -> Arc<Self> {
        let pool = Arc::new(Pool::new(endpoint, choice, coordinator));
        let (overlay, journals, turns) = Default::default();
        Arc::new(Self { pool, overlay, journals, turns })
    }

    /// Access for one task. Nothing is opened until it is first used.
    pub fn access(
        self: &Arc<Self>,
        account: Account,
        environment: Vec<(String, String)>,
    ) -> Writer {
        let requester = Requester { pool: self.pool.clone(), account, environment };
        Writer::new(Session::new(self.clone(), requester, Role::Plain))
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.pool.endpoint
    }

    /// The requests made so far, not counting the start of back ends.
    pub fn round_trips(&self) -> u64 {
        self.pool.round_trips()
    }

    /// Makes a local connection take the machine's lock, from its next use on.
    pub fn claim(&self) {
        self.pool.set_claimed(true);
    }

    /// Takes that back, and lets go of the lock.
    pub fn disclaim(&self) {
        self.pool.set_claimed(false);
    }

    /// Drops the transport, so that the next use logs in afresh.
    pub async fn reset(&self) {
        self.pool.reset().await;
    }
}
