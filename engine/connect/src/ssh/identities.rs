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

const PASSPHRASE_TRIES: usize = 3;

pub(super) struct Identity {
    /// How messages name it.
    pub label: String,
    pub key: PublicKey,
    pub certificate: Option<Certificate>,
    /// `None` when the agent holds it.
    pub secret: Option<Arc<PrivateKey>>,
}

/// What there is to log in with.
#[derive(Default)]
pub(super) struct Keys {
    /// In the order to try them. Key files come before the agent's others, since sshd allows only
    /// a few attempts.
    pub identities: Vec<Identity>,
    /// Files that want a passphrase.
    pub locked: Vec<PathBuf>,
    /// Whether a file stands for a key on a device, which only the agent or `ssh` can use.
    pub needs_device: bool,
    /// Why a key that was named cannot be used.
    pub problems: Vec<String>,
}

/// Asks for a key file's passphrase, once a run. [`gather`] then has the key.
pub(super) async fn unlock(path: &Path, settings: &Settings) {
    let Some(terminal) = settings.terminal().await else { return };
    let network = &settings.network;
    if network.ssh.unlocked_keys.lock().contains_key(path) {
        return;
    }
    let mut key = None;
    for _ in 0..PASSPHRASE_TRIES {
        let answer = terminal.ask(format!("Passphrase for {}: ", path.display()), false).await;
        let Some(answer) = answer.filter(|answer| !answer.is_empty()) else { break };
        key = keys::load_secret_key(path, Some(&answer)).ok().map(Arc::new);
        if key.is_some() {
            break;
        }
    }
    network.ssh.unlocked_keys.lock().insert(path.to_owned(), key);
}

pub(super) fn gather(settings: &Settings, in_agent: &[AgentIdentity]) -> Keys {
    let mut keys = Keys::default();
    let Keys { identities, locked, needs_device, problems } = &mut keys;
    identities.extend(supplied::key().map(|key| given(supplied::KEY_VARIABLE, key.clone())));
    match settings
        .key_text
        .as_ref()
        .map(|text| supplied::decode(text, settings.passphrase.as_deref()))
    {
        Some(Ok(key)) => identities.push(given("ansible_ssh_private_key", Arc::new(key))),
        Some(Err(error)) => problems.push(format!("cannot read ansible_ssh_private_key: {error}")),
        None => {}
    }
    let mut others: Vec<_> = in_agent.iter().map(held_by_agent).collect();
    let mut certificates = Vec::new();
    for path in &settings.certificate_files {
        match keys::load_openssh_certificate(path) {
            Ok(certificate) => certificates.push(certificate),
            Err(error) => problems.push(format!("cannot read {}: {error}", path.display())),
        }
    }
    for path in &settings.key_files {
        let (key, secret) = match private_key(path, settings) {
            Ok(secret) => (secret.public_key().clone(), Some(secret)),
            Err(error) => {
                match public_half(path).filter(|key| others.iter().any(|held| held.is(key))) {
                    Some(key) => (key, None),
                    None => {
                        let is_on_device = public_half(path).is_some_and(|key| is_on_device(&key));
                        *needs_device |= is_on_device;
                        locked.extend(
                            (matches!(error, keys::Error::KeyIsEncrypted) && !is_on_device)
                                .then(|| path.clone()),
                        );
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
    keys
}

fn given(variable: &str, secret: Arc<PrivateKey>) -> Identity {
    let (label, key) = (format!("the key in {variable}"), secret.public_key().clone());
    Identity { label, key, certificate: None, secret: Some(secret) }
}

fn is_on_device(key: &PublicKey) -> bool {
    key.algorithm().as_str().starts_with("sk-")
}

impl Identity {
    /// Tells it from any other, and a key from its certificate.
    pub fn fingerprint(&self) -> String {
        format!("{} {}", self.key.fingerprint(keys::HashAlg::Sha256), self.certificate.is_some())
    }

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
fn private_key(path: &Path, settings: &Settings) -> Result<Arc<PrivateKey>, keys::Error> {
    static LOADED: Mutex<BTreeMap<PathBuf, Arc<PrivateKey>>> = Mutex::new(BTreeMap::new());
    if let Some(Some(key)) = settings.network.ssh.unlocked_keys.lock().get(path) {
        return Ok(key.clone());
    }
    let mut loaded = LOADED.lock();
    if let Some(key) = loaded.get(path) {
        return Ok(key.clone());
    }
    let key = match (keys::load_secret_key(path, None), &settings.passphrase) {
        (Err(keys::Error::KeyIsEncrypted), Some(passphrase)) => {
            keys::load_secret_key(path, Some(passphrase))?
        }
        (key, _) => key?,
    };
    // The file of a hardware key holds only a handle, which the agent can use and we cannot.
    if is_on_device(key.public_key()) {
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
