//! Password hashes and vault encryption.

use super::password::{self, Scheme};
use super::{Arguments, Filter, input};
use crate::{Diagnostic, Result, Value, vault};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.password_hash", password_hash),
    ("ansible.builtin.unvault", unvault),
    ("ansible.builtin.vault", encrypt),
];

const FILTER_LABEL: &str = "filter_default";

fn password_hash(value: Value, arguments: Arguments) -> Result<Value> {
    let [kind, salt, salt_size, rounds, ident] =
        arguments.bind(["hashtype", "salt", "salt_size", "rounds", "ident"])?;
    let (salt, ident) = (salt.optional_text()?, ident.optional_text()?);
    let options = password::Options {
        salt: salt.as_deref().filter(|salt| !salt.is_empty()),
        salt_size: salt_size.optional_count()?,
        rounds: rounds.optional_count()?.filter(|rounds| *rounds > 0),
        ident: ident.as_deref(),
    };
    let scheme = Scheme::named(&kind.text_or("sha512")?)?;
    password::hash(&input::bytes(&value), scheme, &options).map(Value::from)
}

fn encrypt(value: Value, arguments: Arguments) -> Result<Value> {
    let [secret, salt, label, wrap] =
        arguments.bind(["secret", "salt", "vault_id", "wrap_object"])?;
    if wrap.flag(false) {
        return Err(Diagnostic::invalid("`wrap_object=true` is not supported")
            .hint("write `!vault |` in front of the indented text instead"));
    }
    if !matches!(value, Value::Str(_) | Value::Bytes(_)) {
        return Err(input::mismatch("a string", &value));
    }
    let (plain, secret, label) =
        (input::bytes(&value), secret.text()?, label.text_or(FILTER_LABEL)?);
    let armoured = match salt.given().map(Value::to_string) {
        Some(salt) => {
            vault::encrypt_with_salt(&plain, secret.as_bytes(), Some(&label), salt.as_bytes())
        }
        None => vault::encrypt(&plain, secret.as_bytes(), Some(&label)),
    };
    armoured.map(Value::from)
}

/// Text that is not encrypted passes through.
fn unvault(value: Value, arguments: Arguments) -> Result<Value> {
    let [secret, label] = arguments.bind(["secret", "vault_id"])?;
    let mut keyring = vault::Keyring::default();
    keyring.add(&*label.text_or(FILTER_LABEL)?, secret.text()?.as_bytes());
    let armoured = input::text(&value)?.as_bytes();
    if vault::is_encrypted(armoured) {
        keyring.decrypt(armoured).map(Value::from_bytes)
    } else {
        Ok(value)
    }
}
