use super::{Access, Client, Location};
use crate::prelude::*;

/// Reads any path of HashiCorp Vault, from the host. Unlike a lookup, it asks every time.
#[derive(Params)]
#[module(
    name = "community.hashi_vault.vault_read",
    group = "community.hashi_vault.vault",
    returns("data")
)]
#[module(only_reads)]
#[module(domain = &domains::SECRETS, returns_secrets, on_router = OnRouter::Controller)]
pub struct VaultRead {
    /// The path after `/v1/`.
    path: String,
    #[param(flatten)]
    access: Access,
}

impl Module for VaultRead {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let client = Client::new(&task.host, &self.access, task.warnings()).await?;
        Ok(Outcome::default().with("data", client.read(&Location::new(&self.path)).await?).into())
    }
}
