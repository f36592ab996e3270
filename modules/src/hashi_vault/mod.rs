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

pub use access::Access;
use client::Client;
pub use client::Location;
pub use controller::read_once;
pub use memory::{forget, forget_stored};

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<vault_kv2_write::VaultKv2Write>(),
        declare::<vault_read::VaultRead>(),
        declare::<vault_write::VaultWrite>(),
    ]
}
