//! A key and known hosts that were given as text, as a CI job has them. They serve every
//! connection of the process, to jump hosts too, and never reach the disk.

use std::sync::{Arc, OnceLock};

use converge_lang::{Diagnostic, Result};
use russh::keys::{self, PrivateKey};

pub const KEY_VARIABLE: &str = "CONVERGE_SSH_KEY";
pub const KNOWN_HOSTS_VARIABLE: &str = "CONVERGE_KNOWN_HOSTS";

static KEY: OnceLock<Arc<PrivateKey>> = OnceLock::new();
static KNOWN_HOSTS: OnceLock<String> = OnceLock::new();

/// The key is offered before any other.
pub fn set_key(text: &str) -> Result<()> {
    let key = decode(text, None).map_err(|error| match error {
        keys::Error::KeyIsEncrypted => {
            Diagnostic::invalid(format!("the key in {KEY_VARIABLE} has a passphrase"))
                .hint("use a key without one, or load it into an agent with `ssh-add`")
        }
        _ => Diagnostic::invalid(format!("{KEY_VARIABLE} does not hold a private key")).hint(
            "give the key file's content with its line breaks, from `-----BEGIN` on; \
             for a path, use `--private-key`",
        ),
    })?;
    KEY.get_or_init(|| Arc::new(key));
    Ok(())
}

pub(super) fn decode(text: &str, passphrase: Option<&str>) -> Result<PrivateKey, keys::Error> {
    // A web form may have changed the line ends, and YAML the indentation.
    let text = text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    keys::decode_secret_key(&text, None).or_else(|_| keys::decode_secret_key(&text, passphrase))
}

/// The lines count as those of one more known_hosts file.
pub fn set_known_hosts(text: &str) {
    KNOWN_HOSTS.get_or_init(|| text.to_owned());
}

pub(super) fn key() -> Option<&'static Arc<PrivateKey>> {
    KEY.get()
}

pub(super) fn known_hosts() -> &'static str {
    KNOWN_HOSTS.get().map_or("", String::as_str)
}
