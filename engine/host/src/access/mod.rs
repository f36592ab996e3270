//! A task's access to a host, with all the layers put together.

mod connection;
mod files;
mod job;
mod journal;
mod reader;
mod undo;
mod writer;

use std::sync::{Arc, OnceLock};

pub use connection::Connection;
pub use job::Job;
pub use reader::Reader;
pub use writer::Writer;

use crate::backend::Listener;
use crate::journal::Keeper;
use crate::overlay::OverlayView;
use crate::pool::Requester;
use crate::prefetch::{Prefetch, Role};
use crate::write::Turn;

/// What the clones of one task's [`Reader`] and [`Writer`] share.
struct Session {
    connection: Arc<Connection>,
    host: Prefetch,
    view: OnceLock<OverlayView>,
    keeper: OnceLock<Arc<Keeper>>,
    listener: OnceLock<Listener>,
    turn: parking_lot::Mutex<Option<Turn>>,
}

impl Session {
    fn new(connection: Arc<Connection>, requester: Requester, role: Role) -> Arc<Self> {
        let (view, keeper, listener, turn) = Default::default();
        let host = Prefetch::new(requester, role);
        Arc::new(Self { connection, host, view, keeper, listener, turn })
    }

    /// Another session with the same connection, account and environment.
    fn in_role(&self, role: Role) -> Arc<Self> {
        Self::new(self.connection.clone(), self.host.requester().clone(), role)
    }
}
