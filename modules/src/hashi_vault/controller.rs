//! Reads for lookups, which run on the controller and may be called from any thread.

use std::sync::{Arc, LazyLock, OnceLock, mpsc};
use std::time::Instant;

use converge_contract::secret_server::{SecretServer, Unread};
use converge_contract::{Arguments, Params as _, Signature};
use converge_host::{Account, BackendChoice, Connection, Coordinator, Endpoint, Network};
use converge_lang::{NodeMap, Warnings};
use tokio::runtime::{Builder, Runtime};

use super::{Access, Client, Location, memory};
use crate::prelude::*;

/// Its own, since an inventory is rendered outside any runtime.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build());
static CONTROLLER: OnceLock<Arc<Connection>> = OnceLock::new();

pub struct Server;

impl SecretServer for Server {
    fn options(&self) -> Signature {
        Access::signature()
    }

    fn read(
        &self,
        options: &NodeMap,
        location: Location,
        host: String,
        warnings: &Warnings,
    ) -> Result<Value, Unread> {
        let signature = self.options();
        if !signature.lacked(options).is_empty() {
            return Err(Unread::NotNative);
        }
        let access = Arguments::bind(&signature, "it", options, warnings)
            .and_then(|mut arguments| Access::take(&mut arguments))
            .map_err(Unread::WrongOption)?;
        if !access.is_native() {
            return Err(Unread::NotNative);
        }
        read_once(&access, location, host, warnings).map_err(Unread::Failed)
    }

    fn forget_stored(&self) {
        memory::forget_stored();
    }

    fn forget(&self) {
        memory::forget();
    }
}

/// Vault's answer for a host. It blocks. A stored secret is kept for whoever asks with the same
/// credentials, and one that Vault makes at each read is kept for that host.
fn read_once(
    access: &Access,
    location: Location,
    host: String,
    warnings: &Warnings,
) -> Result<Value> {
    let broken = |why: &dyn std::fmt::Display| Failure::new(format!("cannot ask Vault: {why}"));
    let runtime = RUNTIME.as_ref().map_err(|error| broken(error))?;
    let (access, warnings, (sender, answer)) = (access.clone(), warnings.clone(), mpsc::channel());
    runtime.spawn(async move { sender.send(read(&access, location, &host, &warnings).await) });
    answer.recv().map_err(|error| broken(&error))?
}

async fn read(
    access: &Access,
    location: Location,
    host: &str,
    warnings: &Warnings,
) -> Result<Value> {
    // One at a time, so that many hosts' lookups share one back end.
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let asked = Instant::now();
    let _turn = TURN.lock().await;
    let controller = CONTROLLER.get_or_init(|| {
        let coordinator = Arc::new(Coordinator::new(Network::new(warnings.clone())));
        Connection::new(Endpoint::Local(".".into()), BackendChoice::Native, coordinator)
    });
    let here = controller.access(Account::Login, Vec::new());
    let client = Client::new(&here, access, warnings).await?;
    let slot = memory::secret(client.identity(), location.clone());
    let first_read = async { Ok((client.read(&location).await?, host.to_owned())) };
    let (answer, first_host) = slot.get(asked, |_| true, first_read).await?;
    if first_host == host || memory::is_stored(&answer) {
        return Ok(answer);
    }
    let own = memory::made_for(client.identity(), location.clone(), host);
    own.get(asked, |_| true, client.read(&location)).await
}
