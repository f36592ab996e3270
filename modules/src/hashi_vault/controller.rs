//! Reads for lookups, which run on the controller and may be called from any thread.

use std::time::Instant;

use converge_contract::secret_server::{SecretServer, Unread};
use converge_contract::{Arguments, Params as _, Signature};
use converge_host::Reader;
use converge_http::on_controller;
use converge_lang::{NodeMap, Warnings};

use super::{Access, Client, Location, memory};
use crate::prelude::*;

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
        on_controller(|here| read(here, access, location, host, warnings.clone()))
            .map_err(Unread::Failed)
    }

    fn forget_stored(&self) {
        memory::forget_stored();
    }

    fn forget(&self) {
        memory::forget();
    }
}

/// Vault's answer for a host. A stored secret is kept for whoever asks with the same
/// credentials, and one that Vault makes at each read is kept for that host.
async fn read(
    here: Reader,
    access: Access,
    location: Location,
    host: String,
    warnings: Warnings,
) -> Result<Value> {
    // One at a time, so that many hosts' lookups share one back end.
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let asked = Instant::now();
    let _turn = TURN.lock().await;
    let client = Client::new(&here, &access, &warnings).await?;
    let slot = memory::secret(client.identity(), location.clone());
    let first_read = async { Ok((client.read(&location).await?, host.clone())) };
    let (answer, first_host) = slot.get(asked, |_| true, first_read).await?;
    if first_host == host || memory::is_stored(&answer) {
        return Ok(answer);
    }
    let own = memory::made_for(client.identity(), location.clone(), &host);
    own.get(asked, |_| true, client.read(&location)).await
}
