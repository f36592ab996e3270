//! Digests that stand for content in a saved plan, and that give no way to guess it.

use std::num::NonZeroU32;

use converge_lang::vault::Keyring;
use converge_lang::{Diagnostic, Result};
use ring::rand::{SecureRandom, SystemRandom};
use ring::{hmac, pbkdf2};

/// As many as guard the vault itself, so that a plan makes its password no easier to guess.
const ROUNDS: NonZeroU32 = NonZeroU32::new(10_000).expect("it is not zero");
const LENGTH: usize = 12;

pub(super) type Digest = String;

/// Made from a plan's salt and the run's vault passwords. Without those, nobody can test a guess
/// at a secret against the plan.
#[derive(Clone)]
pub struct Key {
    key: hmac::Key,
    pub(super) salt: String,
}

impl Key {
    pub fn new(keyring: &Keyring) -> Result<Self> {
        let mut salt = [0; 16];
        SystemRandom::new()
            .fill(&mut salt)
            .map_err(|_| Diagnostic::invalid("the system gives no random numbers"))?;
        Ok(Self::with_salt(&hex::encode(salt), keyring))
    }

    pub(super) fn with_salt(salt: &str, keyring: &Keyring) -> Self {
        let mut passwords: Vec<_> = keyring.passwords().map(|(_, password)| password).collect();
        passwords.sort_unstable();
        passwords.dedup();
        let mut key = [0; 32];
        pbkdf2::derive(
            pbkdf2::PBKDF2_HMAC_SHA256,
            ROUNDS,
            salt.as_bytes(),
            &passwords.join(&0),
            &mut key,
        );
        Self { key: hmac::Key::new(hmac::HMAC_SHA256, &key), salt: salt.into() }
    }

    /// Tells keys apart.
    pub(super) fn fingerprint(&self) -> Digest {
        self.digest(["fingerprint"])
    }

    pub(super) fn digest<T: AsRef<[u8]>>(&self, parts: impl IntoIterator<Item = T>) -> Digest {
        let mut context = hmac::Context::with_key(&self.key);
        for part in parts {
            context.update(&(part.as_ref().len() as u64).to_le_bytes());
            context.update(part.as_ref());
        }
        hex::encode(&context.sign().as_ref()[..LENGTH])
    }
}

/// In hexadecimal, as a host gives it.
pub(super) fn sha256(mut content: impl std::io::Read) -> std::io::Result<String> {
    let (mut context, mut buffer) =
        (ring::digest::Context::new(&ring::digest::SHA256), vec![0; 1 << 16]);
    loop {
        match content.read(&mut buffer)? {
            0 => return Ok(hex::encode(context.finish())),
            length => context.update(&buffer[..length]),
        }
    }
}

pub(super) fn sha256_of_file(path: &std::path::Path) -> Result<String> {
    std::fs::File::open(path).and_then(sha256).map_err(|error| Diagnostic::io("read", path, &error))
}
