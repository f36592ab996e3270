//! The keys that can be offered to a host: from files, and from the agent.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use russh::keys::agent::AgentIdentity;
use russh::keys::{self, Certificate, PrivateKey, PublicKey};

use super::options::Settings;
use super::supplied;

pub(super) struct Identity {
    /// How messages name it.
    pub label: String,
    pub key: PublicKey,
    pub certificate: Option<Certificate>,
    /// `None` when the agent holds it.
    pub secret: Option<Arc<PrivateKey>>,
}

/// The identities in the order to try them, and why any that was named cannot be used.
///
/// Key files come before the agent's others, since sshd allows only a few attempts.
pub(super) fn gather(
    settings: &Settings,
    in_agent: &[AgentIdentity],
) -> (Vec<Identity>, Vec<String>) {
    let (mut identities, mut problems) = (Vec::new(), Vec::new());
    identities.extend(supplied::key().map(|secret| Identity {
        label: format!("the key in {}", supplied::KEY_VARIABLE),
        key: secret.public_key().clone(),
        certificate: None,
        secret: Some(secret.clone()),
    }));
    let mut others: Vec<_> = in_agent.iter().map(held_by_agent).collect();
    let mut certificates = Vec::new();
    for path in &settings.certificate_files {
        match keys::load_openssh_certificate(path) {
            Ok(certificate) => certificates.push(certificate),
            Err(error) => problems.push(format!("cannot read {}: {error}", path.display())),
        }
    }
    for path in &settings.key_files {
        let (key, secret) = match private_key(path) {
            Ok(secret) => (secret.public_key().clone(), Some(secret)),
            Err(error) => {
                match public_half(path).filter(|key| others.iter().any(|held| held.is(key))) {
                    Some(key) => (key, None),
                    None => {
                        problems.extend(explain(path, &error, settings.key_files_are_defaults));
                        continue;
                    }
                }
            }
        };
        let beside = keys::load_openssh_certificate(with_suffix(path, "-cert.pub")).ok();
        let named = certificates.iter().find(|found| found.public_key() == key.key_data());
        let held =
            others.extract_if(.., |held| held.is(&key)).filter_map(|held| held.certificate).last();
        if let Some(certificate) = named.cloned().or(beside).or(held) {
            let (label, certificate) =
                (format!("the certificate of {}", path.display()), Some(certificate));
            identities.push(Identity {
                label,
                key: key.clone(),
                certificate,
                secret: secret.clone(),
            });
        }
        identities.push(Identity {
            label: format!("the key {}", path.display()),
            key,
            certificate: None,
            secret,
        });
    }
    if !settings.identities_only {
        identities.extend(others);
    }
    (identities, problems)
}

impl Identity {
    fn is(&self, key: &PublicKey) -> bool {
        self.key.key_data() == key.key_data()
    }
}

fn held_by_agent(held: &AgentIdentity) -> Identity {
    let certificate = match held {
        AgentIdentity::Certificate { certificate, .. } => Some(certificate.clone()),
        AgentIdentity::PublicKey { .. } => None,
    };
    let label = format!("the agent's key `{}`", held.comment());
    Identity { label, key: held.public_key().into_owned(), certificate, secret: None }
}

/// Each file is read once a run, which also lets it be a pipe.
fn private_key(path: &Path) -> Result<Arc<PrivateKey>, keys::Error> {
    static LOADED: Mutex<BTreeMap<PathBuf, Arc<PrivateKey>>> = Mutex::new(BTreeMap::new());
    let mut loaded = LOADED.lock();
    if let Some(key) = loaded.get(path) {
        return Ok(key.clone());
    }
    let key = keys::load_secret_key(path, None)?;
    // The file of a hardware key holds only a handle, which the agent can use and we cannot.
    if key.algorithm().as_str().starts_with("sk-") {
        return Err(keys::Error::KeyIsEncrypted);
    }
    Ok(loaded.entry(path.to_owned()).or_insert(Arc::new(key)).clone())
}

/// The public key of a file that cannot be used itself, by which to find it in the agent.
fn public_half(path: &Path) -> Option<PublicKey> {
    let listed = |path| keys::load_public_key(path).ok();
    let inside = || {
        PrivateKey::from_openssh(std::fs::read(path).ok()?).ok().map(|key| key.public_key().clone())
    };
    inside().or_else(|| listed(with_suffix(path, ".pub"))).or_else(|| listed(path.to_owned()))
}

fn explain(path: &Path, error: &keys::Error, is_default: bool) -> Option<String> {
    let path = path.display();
    match error {
        keys::Error::IO(error) if is_default && error.kind() == ErrorKind::NotFound => None,
        keys::Error::KeyIsEncrypted => {
            Some(format!("{path} needs a passphrase or a device, so load it with `ssh-add {path}`"))
        }
        _ => Some(format!("cannot read the key {path}: {error}")),
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
