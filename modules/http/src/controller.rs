//! The controller as a host, for lookups, inventories and Galaxy, which may ask from any thread.

use std::sync::{Arc, LazyLock, mpsc};

use converge_contract::{Failure, Result};
use converge_host::{Account, BackendChoice, Connection, Coordinator, Endpoint, Network, Reader};
use converge_lang::Warnings;
use converge_lang::warnings::LegacyForms;
use tokio::runtime::{Builder, Runtime};

/// Its own, since an inventory is rendered outside any runtime.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build());

static CONTROLLER: LazyLock<Arc<Connection>> = LazyLock::new(|| {
    // Only SSH has anything to warn of.
    let coordinator = Coordinator::new(Network::new(Warnings::new(LegacyForms::Warn, drop)));
    Connection::new(Endpoint::Local(".".into()), BackendChoice::Native, coordinator.into())
});

/// Blocks until the work is done.
pub fn on_controller<T, F>(work: impl FnOnce(Reader) -> F) -> Result<T>
where
    T: Send + 'static,
    F: Future<Output = Result<T>> + Send + 'static,
{
    let broken =
        |why: &dyn std::fmt::Display| Failure::new(format!("cannot send a request: {why}"));
    let runtime = RUNTIME.as_ref().map_err(|error| broken(error))?;
    let work = work(Reader::clone(&CONTROLLER.access(Account::Login, Vec::new())));
    let (sender, answer) = mpsc::channel();
    runtime.spawn(async move { sender.send(work.await) });
    answer.recv().map_err(|error| broken(&error))?
}
