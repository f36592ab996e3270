//! What kind of key is wanted.

use converge_host::Command;

use super::keygen::Key;
use crate::prelude::*;

#[derive(Params, Clone)]
pub struct Design {
    /// The algorithm.
    #[param(default = "rsa")]
    pub r#type: Algorithm,
    /// The key's bits: 4096 for `rsa` and 256 for `ecdsa` unless given. Other types have one size.
    size: Option<u32>,
    /// How the private key is written. Needs `backend: cryptography` or a passphrase.
    #[param(default = "auto")]
    pub private_key_format: Format,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub enum Algorithm {
    Rsa,
    Dsa,
    Rsa1,
    Ecdsa,
    Ed25519,
    Mldsa44,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Auto,
    Pkcs1,
    Pkcs8,
    Ssh,
}

impl Format {
    pub fn of(key: &Key) -> Self {
        match key.first_line.trim_end().trim_matches('-') {
            "BEGIN OPENSSH PRIVATE KEY" => Self::Ssh,
            "BEGIN PRIVATE KEY" | "BEGIN ENCRYPTED PRIVATE KEY" => Self::Pkcs8,
            _ => Self::Pkcs1,
        }
    }

    fn option(self) -> Option<&'static str> {
        match self {
            Self::Pkcs1 => Some("PEM"),
            Self::Pkcs8 => Some("PKCS8"),
            Self::Auto | Self::Ssh => None,
        }
    }
}

impl Design {
    pub fn size(&self) -> u32 {
        match self.r#type {
            Algorithm::Rsa | Algorithm::Rsa1 => self.size.unwrap_or(4096),
            Algorithm::Dsa => self.size.unwrap_or(1024),
            Algorithm::Ecdsa => self.size.unwrap_or(256),
            Algorithm::Ed25519 | Algorithm::Mldsa44 => 256,
        }
    }

    fn has_one_size(&self) -> bool {
        matches!(self.r#type, Algorithm::Ed25519 | Algorithm::Mldsa44)
    }

    pub fn objection(&self) -> Option<&'static str> {
        Some(match (self.r#type, self.size()) {
            (Algorithm::Rsa | Algorithm::Rsa1, ..1024) => "an RSA key's `size` is at least 1024",
            (Algorithm::Dsa, size) if size != 1024 => "a DSA key's `size` is 1024",
            (Algorithm::Ecdsa, size) if ![256, 384, 521].contains(&size) => {
                "an ECDSA key's `size` is 256, 384 or 521"
            }
            _ if self.has_one_size() && self.private_key_format.option().is_some() => {
                "this type of key can only have the `private_key_format` `ssh`"
            }
            _ => return None,
        })
    }

    pub fn fits(&self, key: &Key) -> bool {
        let is_kind = match self.r#type {
            Algorithm::Mldsa44 => key.kind.replace('-', "").contains("mldsa44"),
            other => key.kind == other.to_string(),
        };
        is_kind
            && (self.has_one_size() || key.size == self.size())
            && [Format::Auto, Format::of(key)].contains(&self.private_key_format)
    }

    /// Adds the options that make ssh-keygen generate such a key.
    pub fn options(&self, command: Command) -> Command {
        command
            .option("-t", Some(self.r#type))
            .option("-b", Some(self.size()).filter(|_| !self.has_one_size()))
            .option("-m", self.private_key_format.option())
    }
}
