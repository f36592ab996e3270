//! HashiCorp Vault, through its HTTP API. The modules and the lookups share one [`Client`].

mod access;
mod client;
mod controller;
mod login;
mod masking;
mod memory;
mod retries;
mod vault_kv2_write;
mod vault_read;
mod vault_write;

use access::Access;
use client::Client;
pub use controller::Server;
use converge_contract::secret_server::Location;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<vault_kv2_write::VaultKv2Write>(),
        declare::<vault_read::VaultRead>(),
        declare::<vault_write::VaultWrite>(),
    ]
}
