//! Encrypts the state, a line at a time.

use std::fmt::{self, Display};
use std::num::NonZeroU32;

use base64::display::Base64Display;
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::pbkdf2;
use ring::rand::{SecureRandom, SystemRandom};

/// As for a vault, so that the state is no quicker way to guess its password.
const ROUNDS: u32 = 10_000;

pub(super) struct Seal(LessSafeKey);

impl Seal {
    pub fn new(key: &str, vault_password: Option<&[u8]>) -> Option<Self> {
        let rounds = NonZeroU32::new(vault_password.map_or(1, |_| ROUNDS))?;
        let (password, mut derived) = (vault_password.unwrap_or_default(), [0; 32]);
        pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, rounds, key.as_bytes(), password, &mut derived);
        Some(Self(LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &derived).ok()?)))
    }

    /// A line, with its end.
    pub fn close(&self, mut bytes: Vec<u8>) -> Option<impl Display + use<>> {
        let mut nonce = [0; NONCE_LEN];
        SystemRandom::new().fill(&mut nonce).ok()?;
        let unique = Nonce::assume_unique_for_key(nonce);
        self.0.seal_in_place_append_tag(unique, Aad::empty(), &mut bytes).ok()?;
        bytes.extend(nonce);
        Some(fmt::from_fn(move |out| {
            writeln!(out, "{}", Base64Display::new(&bytes, &BASE64_STANDARD))
        }))
    }

    pub fn open(&self, line: &str) -> Option<String> {
        let mut bytes = BASE64_STANDARD.decode(line).ok()?;
        let (sealed, nonce) = bytes.split_last_chunk_mut::<NONCE_LEN>()?;
        let text = self.0.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed);
        String::from_utf8(text.ok()?.to_vec()).ok()
    }
}
