//! What all the connections of one run share.

use std::sync::Arc;

use converge_connect::Network;

use crate::backend::StandIn;
use crate::changes::Changes;
use crate::lock::Locks;

pub struct Coordinator {
    pub(crate) network: Arc<Network>,
    pub changes: Arc<Changes>,
    pub(crate) locks: Option<Locks>,
    /// For every host, the controller included.
    pub stand_in: Option<Arc<dyn StandIn>>,
}

impl Coordinator {
    /// One that locks nothing.
    pub fn new(network: Network) -> Self {
        Self { network: Arc::new(network), changes: Arc::default(), locks: None, stand_in: None }
    }

    /// Keeps other runs off each SSH host, and off the controller once that is claimed, from its first
    /// use on.
    #[must_use]
    pub fn locking(self) -> Self {
        Self { locks: Some(Locks::new()), ..self }
    }

    /// One for hosts that are only asked, and that other runs may therefore work on meanwhile.
    pub(crate) fn for_onlooker(&self) -> Self {
        let (network, stand_in) = (self.network.clone(), self.stand_in.clone());
        Self { network, changes: Arc::default(), locks: None, stand_in }
    }
}
