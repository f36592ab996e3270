//! Decides whether the key that a host shows is the one it should have.

pub(super) mod known_hosts;
#[cfg(test)]
mod tests;

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::net::IpAddr;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use converge_lang::{Diagnostic, Warnings, shell};
use known_hosts::{Entry, Role};
use russh::Preferred;
use russh::keys::ssh_key::public::KeyData;
use russh::keys::{Algorithm, Certificate, HashAlg, PublicKey, PublicKeyOrCertificate};

use super::HostKeyCheck;
use super::options::{Settings, Strictness};
use super::supplied::{self, KNOWN_HOSTS_VARIABLE};

/// What the known_hosts files say about one host, and what to do when it is not enough.
pub(super) struct Trust {
    host: String,
    port: u16,
    /// Each entry with its file.
    known: Vec<(PathBuf, Entry)>,
    /// For a host on another port, the entries under its bare name: `ssh` accepts those too.
    without_port: Vec<(PathBuf, Entry)>,
    strictness: Strictness,
    is_exempt: bool,
    add_to: Option<PathBuf>,
    hashes: bool,
    warnings: Warnings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Trusted,
    /// The key has changed, and checking is off. Such a host is given no password and no agent.
    Doubtful,
}

#[derive(Clone, Debug)]
pub(super) enum Refusal {
    /// Someone may yet vouch for this key.
    Unknown(Box<PublicKey>),
    Final(String),
}

impl Trust {
    /// Asks the user about an unknown key, unless another connection has meanwhile.
    pub async fn confirm(settings: &Settings, key: PublicKey) -> Result<(), String> {
        let terminal = settings.terminal().await;
        let trust = Self::load(settings)?;
        match trust.judge(&PublicKeyOrCertificate::PublicKey { key: key.clone(), hash_alg: None }) {
            Err(Refusal::Unknown(_)) => {}
            Err(Refusal::Final(reason)) => return Err(reason),
            Ok(_) => return Ok(()),
        }
        let Some(terminal) = terminal.filter(|_| trust.strictness == Strictness::Ask) else {
            return Err(trust.advice_on_unknown(&key));
        };
        let (name, described) = (trust.name(), describe(&key));
        let question = format!(
            "The host key of {name} is not known: {described}\nTrust it from now on (yes/no/[fingerprint])? "
        );
        let answer = terminal.ask(question, true).await.unwrap_or_default();
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        let line = known_hosts::line(&name, &key, None);
        let line = line
            .filter(|_| answer.trim().eq_ignore_ascii_case("yes") || answer.trim() == fingerprint);
        *settings.network.ssh.confirmed_hosts.lock() +=
            &line.ok_or(format!("the host key of {name} was not accepted"))?;
        trust.remember(&key);
        Ok(())
    }

    pub fn load(settings: &Settings) -> Result<Self, String> {
        let (host, port) = match &settings.key_alias {
            Some(alias) => (alias, 22),
            None => (&settings.host, settings.port),
        };
        let is_loopback = settings.host == "localhost"
            || settings.host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        let mut trust = Self {
            host: host.to_lowercase(),
            port,
            known: Vec::new(),
            without_port: Vec::new(),
            strictness: settings.strictness,
            is_exempt: settings.trusts_loopback && is_loopback,
            add_to: settings.user_known_hosts.first().cloned(),
            hashes: settings.hashes_known_hosts,
            warnings: settings.network.warnings.clone(),
        };
        trust.learn(Path::new(KNOWN_HOSTS_VARIABLE), supplied::known_hosts());
        trust.learn(Path::new("this run's answers"), &settings.network.ssh.confirmed_hosts.lock());
        for file in settings.user_known_hosts.iter().chain(&settings.global_known_hosts) {
            match fs::read(file) {
                Ok(bytes) => trust.learn(file, &String::from_utf8_lossy(&bytes)),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(format!("cannot read {}: {error}", file.display())),
            }
        }
        Ok(trust)
    }

    fn learn(&mut self, file: &Path, text: &str) {
        let entries = |name: String| {
            known_hosts::entries_for(text, &name).into_iter().map(|entry| (file.to_owned(), entry))
        };
        self.known.extend(entries(self.name()));
        if self.port != 22 {
            self.without_port.extend(entries(self.host.clone()));
        }
    }

    fn name(&self) -> String {
        known_hosts::host_name(&self.host, self.port)
    }

    /// Asks first for the kinds of key that are known, or a known host could look new.
    pub fn arrange(&self, offer: &Preferred) -> Preferred {
        let mut kinds = offer.key.to_vec();
        let is_known = |kind: &Algorithm| {
            let mut known = self.keys(Role::HostKey).map(|key| key.algorithm());
            known.any(|known| known == *kind || (known.is_rsa() && kind.clone().is_rsa()))
        };
        kinds.sort_by_key(|kind| !is_known(kind));
        let certificates =
            if self.keys(Role::Authority).count() > 0 { kinds.clone() } else { vec![] };
        Preferred { key: kinds.into(), host_key_certificates: certificates.into(), ..offer.clone() }
    }

    pub fn judge(&self, shown: &PublicKeyOrCertificate) -> Result<Verdict, Refusal> {
        let (key, name) = (shown.public_key(), self.name());
        let described = describe(&key);
        let signer = shown.certificate().map(Certificate::signature_key);
        if self.lists(Role::Revoked, key.key_data())
            || signer.is_some_and(|key| self.lists(Role::Revoked, key))
        {
            return Err(Refusal::Final(format!(
                "the host key of {name} ({described}) is marked @revoked in known_hosts"
            )));
        }
        let is_certified = shown.certificate().is_some_and(|shown| self.vouches_for(shown));
        if self.is_exempt || is_certified || self.lists(Role::HostKey, key.key_data()) {
            return Ok(Verdict::Trusted);
        }
        match (self.known.iter().find(|(_, entry)| entry.role == Role::HostKey), self.strictness) {
            (Some((file, entry)), strictness) => {
                let place = format!("{}:{}", file.display(), entry.line);
                let changed = format!(
                    "the host key of {name} has changed: it is now {described}, unlike {place}"
                );
                if strictness == Strictness::Off {
                    self.warn(format!(
                        "{changed}; going on, without passwords or agent forwarding"
                    ));
                    return Ok(Verdict::Doubtful);
                }
                let remedy = if file == Path::new(KNOWN_HOSTS_VARIABLE) {
                    "replace that line".to_owned()
                } else {
                    let forget = ["ssh-keygen", "-f", &file.to_string_lossy(), "-R", &name];
                    format!("forget the old key with: {}", shell::join(forget))
                };
                Err(Refusal::Final(format!(
                    "{changed}. Someone may be intercepting the connection. If you know why it \
                     changed, {remedy}"
                )))
            }
            (None, Strictness::Strict | Strictness::Ask) => Err(Refusal::Unknown(Box::new(key))),
            (None, _) => {
                self.remember(&key);
                Ok(Verdict::Trusted)
            }
        }
    }

    pub fn for_other_client(&self, alias: Option<String>) -> HostKeyCheck {
        if self.is_exempt || self.strictness == Strictness::Off {
            return HostKeyCheck::Off;
        }
        let mut known_hosts = String::new();
        let markers = [
            (Role::HostKey, ""),
            (Role::Authority, "@cert-authority "),
            (Role::Revoked, "@revoked "),
        ];
        for (role, marker) in markers {
            let hosts = format!("{marker}*");
            known_hosts
                .extend(self.keys(role).filter_map(|key| known_hosts::line(&hosts, key, None)));
        }
        let accepts_new = self.strictness == Strictness::AcceptNew && self.known.is_empty();
        HostKeyCheck::Against { known_hosts, alias, accepts_new }
    }

    fn advice_on_unknown(&self, key: &PublicKey) -> String {
        format!(
            "the host key of {} is not known ({}). If that fingerprint is right, \
             trust it by logging in once with `ssh` or adding it to {}{KNOWN_HOSTS_VARIABLE}, or \
             accept every new host with --ssh-extra-args='-o StrictHostKeyChecking=accept-new'",
            self.name(),
            describe(key),
            self.add_to.as_ref().map_or(String::new(), |file| format!("{} or ", file.display()))
        )
    }

    fn keys(&self, role: Role) -> impl Iterator<Item = &PublicKey> {
        // The bare name stands in only for a host that has no key under its own.
        let has_own_key = self.known.iter().any(|(_, entry)| entry.role == Role::HostKey);
        let bare = self.without_port.iter().filter(move |_| role != Role::HostKey || !has_own_key);
        let entries = self.known.iter().chain(bare).map(|(_, entry)| entry);
        entries.filter(move |entry| entry.role == role).filter_map(|entry| entry.key.as_ref())
    }

    fn lists(&self, role: Role, key: &KeyData) -> bool {
        self.keys(role).any(|listed| listed.key_data() == key)
    }

    fn vouches_for(&self, certificate: &Certificate) -> bool {
        let authorities: Vec<_> =
            self.keys(Role::Authority).map(|key| key.fingerprint(HashAlg::Sha256)).collect();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        certificate.cert_type().is_host()
            && certificate.critical_options().is_empty()
            && certificate.valid_principals().contains(&self.host)
            && certificate.validate_at(now, &authorities).is_ok()
    }

    fn warn(&self, warning: String) {
        self.warnings.warn(Diagnostic::invalid(warning));
    }

    fn remember(&self, key: &PublicKey) {
        let Some(file) = &self.add_to else { return };
        match self.append(file, key) {
            Ok(()) => tracing::info!("added the host key of {} to {}", self.name(), file.display()),
            Err(error) => self.warn(format!("cannot add host keys to {}: {error}", file.display())),
        }
    }

    fn append(&self, file: &Path, key: &PublicKey) -> io::Result<()> {
        let mut salt = [0; 20];
        getrandom::fill(&mut salt).map_err(|error| io::Error::other(error.to_string()))?;
        let line = known_hosts::line(&self.name(), key, self.hashes.then_some(&salt));
        let mut line = line.ok_or(ErrorKind::InvalidData)?;
        if let Some(folder) = file.parent() {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        }
        if fs::read(file).is_ok_and(|old| old.last().is_some_and(|last| *last != b'\n')) {
            line.insert(0, '\n');
        }
        // One appending write, so that hosts added at the same moment do not mix their lines.
        OpenOptions::new().append(true).create(true).open(file)?.write_all(line.as_bytes())
    }
}

fn describe(key: &PublicKey) -> String {
    format!("{} {}", key.algorithm(), key.fingerprint(HashAlg::Sha256))
}
