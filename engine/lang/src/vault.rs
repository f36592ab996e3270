//! Ansible Vault's formats 1.1 and 1.2: AES-256 in counter mode, signed with HMAC-SHA-256.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use aes::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use sha2::Sha256;

use crate::library::twister::random_bytes;
use crate::{Diagnostic, Result, secrets, utf8};

const MAGIC: &str = "$ANSIBLE_VAULT";
const CIPHER: &str = "AES256";
/// The label of a password that was given none. It is never written into a header.
pub const DEFAULT_LABEL: &str = "default";
const KEY_ROUNDS: u32 = 10_000;
const BLOCK_SIZE: usize = 16;
const LINE_WIDTH: usize = 80;

/// The passwords of a run. Clones share what has been decrypted.
#[derive(Clone, Default)]
pub struct Keyring {
    passwords: Vec<(String, Vec<u8>)>,
    /// Whether only passwords with the data's own label are tried.
    matches_labels: bool,
    /// Deriving keys is slow by design, and a variable may be read by every task.
    decrypted: Arc<Mutex<HashMap<Vec<u8>, Vec<u8>>>>,
}

impl Keyring {
    pub fn new(matches_labels: bool) -> Self {
        Self { matches_labels, ..Self::default() }
    }
    pub fn add(&mut self, label: impl Into<String>, password: impl Into<Vec<u8>>) {
        let password = password.into();
        secrets::hide(&utf8::decode(&password));
        self.passwords.push((label.into(), password));
    }

    pub fn is_empty(&self) -> bool {
        self.passwords.is_empty()
    }

    /// Each label with its password, in the order they were added.
    pub fn passwords(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.passwords.iter().map(|(label, password)| (label.as_str(), password.as_slice()))
    }

    /// Unless labels must match, the one in the header only says which password to try first.
    pub fn decrypt(&self, armoured: &[u8]) -> Result<Vec<u8>> {
        if let Some(plain) = self.decrypted.lock().get(armoured) {
            return Ok(plain.clone());
        }
        let envelope = Envelope::read(armoured)?;
        if self.is_empty() {
            return Err(Diagnostic::invalid("found vault-encrypted data, but no vault password")
                .hint(
                    "give one with `--vault-password-file`, `--vault-id` or `--ask-vault-pass`",
                ));
        }
        let mut candidates: Vec<_> = self.passwords().collect();
        candidates.retain(|(label, _)| !self.matches_labels || *label == envelope.label);
        candidates.sort_by_key(|(label, _)| *label != envelope.label);
        let plain = (candidates.into_iter())
            .find_map(|(_, password)| envelope.open(password))
            .ok_or_else(|| wrong_password(&envelope.label))?;
        secrets::hide_document(&plain);
        self.decrypted.lock().insert(armoured.to_vec(), plain.clone());
        Ok(plain)
    }
}

/// Shows the labels and never the passwords.
impl fmt::Debug for Keyring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.passwords().map(|(label, _)| label)).finish()
    }
}

fn wrong_password(label: &str) -> Diagnostic {
    let error = Diagnostic::invalid("decryption failed: none of the vault passwords fits");
    if label == DEFAULT_LABEL {
        return error;
    }
    error.hint(format!("the data was encrypted with the vault id `{label}`"))
}

pub fn is_encrypted(content: &[u8]) -> bool {
    content.starts_with(MAGIC.as_bytes())
}

/// The label in the header of armoured text, if it has one.
pub fn label_of(armoured: &[u8]) -> Option<String> {
    Some(Envelope::read(armoured).ok()?.label).filter(|label| label != DEFAULT_LABEL)
}

/// Armoured text that ends in a newline: format 1.2 with a label, 1.1 without.
pub fn encrypt(plain: &[u8], password: &[u8], label: Option<&str>) -> Result<String> {
    encrypt_with_salt(plain, password, label, &random_bytes::<32>()?)
}

/// As [`encrypt`], but the same input always gives the same text.
pub fn encrypt_with_salt(
    plain: &[u8],
    password: &[u8],
    label: Option<&str>,
    salt: &[u8],
) -> Result<String> {
    let mut armoured = match label.filter(|label| !["", DEFAULT_LABEL].contains(label)) {
        Some(label) if label.contains([';', '\n', '\r']) => {
            return Err(Diagnostic::invalid("a vault id cannot hold `;` or a line break"));
        }
        Some(label) => format!("{MAGIC};1.2;{CIPHER};{label}"),
        None => format!("{MAGIC};1.1;{CIPHER}"),
    };
    let keys = Keys::derive(password, salt)
        .ok_or_else(|| Diagnostic::invalid("cannot derive the vault keys"))?;
    let padding = BLOCK_SIZE - plain.len() % BLOCK_SIZE;
    let mut data = plain.to_vec();
    data.resize(plain.len() + padding, padding as u8);
    let Keys { mut cipher, signer } = keys;
    cipher.apply_keystream(&mut data);
    let signature = signer.chain_update(&data).finalize().into_bytes();
    let body = hex::encode([salt, &signature[..], &data].map(hex::encode).join("\n"));
    for (index, digit) in body.chars().enumerate() {
        if index % LINE_WIDTH == 0 {
            armoured.push('\n');
        }
        armoured.push(digit);
    }
    Ok(armoured + "\n")
}

struct Keys {
    cipher: ctr::Ctr128BE<aes::Aes256>,
    signer: Hmac<Sha256>,
}

impl Keys {
    fn derive(password: &[u8], salt: &[u8]) -> Option<Self> {
        let material = pbkdf2::pbkdf2_hmac_array::<Sha256, 80>(password, salt, KEY_ROUNDS);
        Some(Self {
            cipher: KeyIvInit::new_from_slices(&material[..32], &material[64..]).ok()?,
            signer: KeyInit::new_from_slice(&material[32..64]).ok()?,
        })
    }
}

/// Armoured text taken apart.
struct Envelope {
    label: String,
    salt: Vec<u8>,
    signature: Vec<u8>,
    data: Vec<u8>,
}

impl Envelope {
    fn read(armoured: &[u8]) -> Result<Self> {
        let text = utf8::decode(armoured);
        let (header, body) = text.split_once('\n').unwrap_or((&text, ""));
        let fields: Vec<_> = header.split(';').map(str::trim).collect();
        let label = match fields[..] {
            [MAGIC, _, CIPHER] => DEFAULT_LABEL,
            [MAGIC, _, CIPHER, label, ..] => label,
            [MAGIC, _, cipher, ..] => {
                return Err(Diagnostic::invalid(format!("unknown vault cipher `{cipher}`")));
            }
            _ => {
                return Err(Diagnostic::invalid("the data is not vault-encrypted")
                    .hint(format!("its first line should be like `{MAGIC};1.1;{CIPHER}`")));
            }
        };
        let [salt, signature, data] = Self::parts(body).ok_or_else(|| {
            Diagnostic::invalid("the vault-encrypted data is damaged")
                .hint("check that every line of it was copied, and nothing else")
        })?;
        Ok(Self { label: label.to_owned(), salt, signature, data })
    }

    fn parts(body: &str) -> Option<[Vec<u8>; 3]> {
        let lines = hex::decode(body.split_whitespace().collect::<String>()).ok()?;
        let parts = lines.splitn(3, |byte| *byte == b'\n').map(|part| hex::decode(part).ok());
        parts.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The plain text, if the signature shows that this is the password.
    fn open(&self, password: &[u8]) -> Option<Vec<u8>> {
        let Keys { mut cipher, signer } = Keys::derive(password, &self.salt)?;
        signer.chain_update(&self.data).verify_slice(&self.signature).ok()?;
        let mut plain = self.data.clone();
        cipher.apply_keystream(&mut plain);
        plain.truncate(plain.len().checked_sub(usize::from(*plain.last()?))?);
        Some(plain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `hello`, encrypted by ansible-vault with the password `pw`.
    const RECORDED: &str = "\
$ANSIBLE_VAULT;1.2;AES256;prod
30363834613730316437346161306461336330646437646234323638386466323063663039613461
6538366633366135313136393939313534653431626665300a323461313436623562646236333764
61643764343561626165646530326533306231646365346432316232336334333932396563303564
3765383334616266380a646338356539666333313261646537643462313164363565333561646561
3538
";

    fn keyring(passwords: &[(&str, &str)]) -> Keyring {
        let mut keyring = Keyring::default();
        for (label, password) in passwords {
            keyring.add(*label, *password);
        }
        keyring
    }

    #[test]
    fn labels_are_only_hints() {
        let keyring = keyring(&[("prod", "wrong"), ("other", "pw")]);
        assert_eq!(keyring.decrypt(RECORDED.as_bytes()).unwrap(), b"hello");
    }

    #[test]
    fn writes_what_ansible_vault_writes() {
        let salt = Envelope::read(RECORDED.as_bytes()).unwrap().salt;
        assert_eq!(encrypt_with_salt(b"hello", b"pw", Some("prod"), &salt).unwrap(), RECORDED);
    }

    #[test]
    fn refuses_wrong_passwords_and_damage() {
        let message = |keyring: Keyring, text: &str| {
            keyring.decrypt(text.as_bytes()).unwrap_err().message.clone()
        };
        assert!(message(keyring(&[]), RECORDED).contains("no vault password"));
        assert!(message(keyring(&[("prod", "no")]), RECORDED).contains("decryption failed"));
        assert!(message(keyring(&[("prod", "pw")]), &RECORDED[..100]).contains("damaged"));
        assert!(message(keyring(&[("prod", "pw")]), "plain").contains("not vault-encrypted"));
    }
}
