//! Secrets that the environment holds by content, as a CI job gets them.

use std::ffi::OsString;

use converge_host::ssh::supplied::{self, KEY_VARIABLE, KNOWN_HOSTS_VARIABLE};
use converge_lang::Result;

const VAULT_PASSWORD_VARIABLE: &str = "CONVERGE_VAULT_PASSWORD";

pub(crate) struct Supplied {
    ssh_key: Option<Vec<u8>>,
    known_hosts: Option<Vec<u8>>,
    vault_password: Option<Vec<u8>>,
}

impl Supplied {
    /// Blank counts as not set, which is how CI services give a secret that does not exist.
    pub fn read(take: impl Fn(&str) -> Option<OsString>) -> Self {
        let trimmed = |name| {
            let value = take(name)?.into_encoded_bytes().trim_ascii().to_vec();
            (!value.is_empty()).then_some(value)
        };
        Self {
            ssh_key: trimmed(KEY_VARIABLE),
            known_hosts: trimmed(KNOWN_HOSTS_VARIABLE),
            vault_password: trimmed(VAULT_PASSWORD_VARIABLE),
        }
    }

    pub fn vault_password(&self) -> Option<Vec<u8>> {
        self.vault_password.clone()
    }

    /// Fails if the key cannot be used.
    pub fn hand_to_ssh(&self) -> Result<()> {
        if let Some(lines) = &self.known_hosts {
            supplied::set_known_hosts(&String::from_utf8_lossy(lines));
        }
        self.ssh_key.iter().try_for_each(|key| supplied::set_key(&String::from_utf8_lossy(key)))
    }
}
