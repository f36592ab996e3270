//! The known_hosts format.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use russh::keys::{PublicKey, parse_public_key_base64};
use sha1::Sha1;

use crate::ssh::pattern;
use crate::{ConnectError, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    HostKey,
    Revoked,
    Authority,
}

/// A line about the host that was asked for.
#[derive(Debug)]
pub(super) struct Entry {
    pub role: Role,
    /// `None` for a key that cannot be read, which still shows that the host is known.
    pub key: Option<PublicKey>,
    pub line: usize,
}

/// How a host is spelled in known_hosts.
pub(super) fn host_name(host: &str, port: u16) -> String {
    let host = host.to_lowercase();
    if port == 22 { host } else { format!("[{host}]:{port}") }
}

pub(super) fn entries_for(text: &str, name: &str) -> Vec<Entry> {
    (1..).zip(text.lines()).filter_map(|(number, line)| entry(line, number, name)).collect()
}

fn entry(text: &str, line: usize, name: &str) -> Option<Entry> {
    let mut words = text.split_whitespace();
    let (role, hosts) = match words.next()? {
        "@revoked" => (Role::Revoked, words.next()?),
        "@cert-authority" => (Role::Authority, words.next()?),
        word if word.starts_with(['#', '@']) => return None,
        hosts => (Role::HostKey, hosts),
    };
    let key = words.nth(1)?;
    names_host(hosts, name).then(|| Entry { role, key: parse_public_key_base64(key).ok(), line })
}

/// Whether the first field of a line, a list of patterns or a hash, stands for this name.
pub fn names_host(hosts: &str, name: &str) -> bool {
    let Some(salted) = hosts.strip_prefix("|1|") else {
        return pattern::list_matches(hosts.to_lowercase().split(','), name);
    };
    let salt = salted.split_once('|').and_then(|(salt, _)| BASE64_STANDARD.decode(salt).ok());
    salt.and_then(|salt| hashed(name, &salt)).is_some_and(|hashed| hashed == hosts)
}

/// A name as the first field of a line, hidden with a fresh salt.
pub fn hashed_host(name: &str) -> Result<String> {
    let mut salt = [0; 20];
    let hashed = getrandom::fill(&mut salt).ok().and_then(|()| hashed(name, &salt));
    hashed.ok_or_else(|| ConnectError::failed("no randomness to hash a host's name with"))
}

fn hashed(name: &str, salt: &[u8]) -> Option<String> {
    let hash = Hmac::<Sha1>::new_from_slice(salt).ok()?.chain_update(name).finalize().into_bytes();
    Some(format!("|1|{}|{}", BASE64_STANDARD.encode(salt), BASE64_STANDARD.encode(hash)))
}

/// A new line for known_hosts. With a salt, the name is hashed.
pub(super) fn line(name: &str, key: &PublicKey, salt: Option<&[u8; 20]>) -> Option<String> {
    let hosts = salt.map_or(Some(name.to_owned()), |salt| hashed(name, salt))?;
    let without_comment = PublicKey::from(key.key_data().clone());
    Some(format!("{hosts} {}\n", without_comment.to_openssh().ok()?))
}
