//! Which passwords a vault command opens with, and which one it encrypts with.

use converge_lang::vault::{self, Keyring};
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::secrets::{self, Prompt};

use super::Keys;
use crate::context::Context;

pub(super) struct Passwords<'a> {
    pub keys: &'a Keys,
    pub context: &'a Context,
}

/// A password to encrypt with, and the label to write in the header.
pub struct Seal {
    label: String,
    password: Vec<u8>,
}

impl Seal {
    pub fn encrypt(&self, plain: &[u8]) -> Result<String> {
        vault::encrypt(plain, &self.password, Some(&self.label))
    }
}

impl Passwords<'_> {
    pub fn for_decrypting(&self) -> Result<Keyring> {
        self.keyring(&|text| self.context.console.ask_secret(text))
    }

    pub fn for_encrypting(&self) -> Result<Seal> {
        let keyring = self.keyring(&|text| ask_twice(text, self.context))?;
        if let Some(label) = self.chosen_label() {
            return labelled(&keyring, label);
        }
        match keyring.passwords().collect::<Vec<_>>()[..] {
            [(label, password)] => Ok(Seal { label: label.into(), password: password.into() }),
            _ => Err(Diagnostic::new(
                Kind::Usage,
                format!("there are several passwords: {keyring:?}"),
            )
            .hint("name the one to encrypt with in `--encrypt-vault-id`")),
        }
    }

    pub fn for_rekeying(&self, new_id: Option<String>, known: &Keyring) -> Result<Seal> {
        if let (None, Some(label)) = (&new_id, self.chosen_label()) {
            return labelled(known, label);
        }
        let unlabelled =
            self.keys.encrypt_vault_id.as_ref().unwrap_or(&self.context.settings.vault_identity);
        let (label, source) = secrets::split_id(new_id.as_deref().unwrap_or("prompt"), unlabelled);
        let password =
            secrets::vault_password(label, source, &|text| ask_twice(text, self.context), known)?;
        Ok(Seal { label: label.into(), password })
    }

    /// The password and the label that the text has now, unless the command line names another.
    pub fn for_editing(&self, keyring: &Keyring, sealed: &[u8]) -> Result<Seal> {
        if let Some(label) = &self.keys.encrypt_vault_id {
            return labelled(keyring, label);
        }
        let opens = |password: &&[u8]| {
            let mut alone = Keyring::default();
            alone.add(vault::DEFAULT_LABEL, *password);
            alone.decrypt(sealed).is_ok()
        };
        let password = keyring.passwords().map(|(_, password)| password).find(opens);
        let password = password.ok_or_else(|| Diagnostic::invalid("no vault password fits"))?;
        Ok(Seal { label: vault::label_of(sealed).unwrap_or_default(), password: password.into() })
    }

    fn chosen_label(&self) -> Option<&String> {
        self.keys.encrypt_vault_id.as_ref().or(self
            .context
            .settings
            .vault_encrypt_identity
            .as_ref())
    }

    /// Asks for a password if none is given.
    fn keyring(&self, prompt: Prompt) -> Result<Keyring> {
        let mut options = self.keys.vault.options(&self.context.supplied);
        let keyring =
            secrets::keyring(&options, &self.context.settings, prompt, &self.context.warnings)?;
        if !keyring.is_empty() {
            return Ok(keyring);
        }
        options.ask = true;
        secrets::keyring(&options, &self.context.settings, prompt, &self.context.warnings)
    }
}

fn labelled(keyring: &Keyring, wanted: &str) -> Result<Seal> {
    let found = keyring.passwords().find(|(label, _)| *label == wanted);
    let (label, password) = found.ok_or_else(|| {
        Diagnostic::invalid(format!("no password has the label `{wanted}`"))
            .hint(format!("the labels are {keyring:?}"))
    })?;
    Ok(Seal { label: label.into(), password: password.into() })
}

/// A slip in a new password would lock the data away for good.
fn ask_twice(prompt: &str, context: &Context) -> Result<String> {
    let prompt = prompt.replacen("Vault", "vault", 1);
    let password = context.console.ask_secret(&format!("New {prompt}"))?;
    if password != context.console.ask_secret(&format!("Confirm new {prompt}"))? {
        return Err(Diagnostic::invalid("the passwords differ"));
    }
    Ok(password)
}
