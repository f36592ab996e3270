//! Editing a secret through a private copy that is wiped afterwards.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use converge_lang::vault::Keyring;
use converge_lang::{Diagnostic, Result, shell, source};
use converge_project::Settings;
use converge_project::files::write_atomically;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT};

use super::{Passwords, Seal};

pub(super) fn create(path: &Path, seal: &Seal, settings: &Settings) -> Result<()> {
    if path.exists() {
        return Err(Diagnostic::invalid(format!("`{}` exists already", path.display()))
            .hint("use `edit` to change it"));
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(|error| Diagnostic::io("create", folder, &error))?;
    save(path, None, &seal.encrypt(&in_editor(path, b"", settings)?)?)
}

pub(super) fn edit(path: &Path, keyring: &Keyring, passwords: &Passwords) -> Result<()> {
    let sealed = source::read_bytes(path)?;
    let plain = super::open(keyring, &path.to_string_lossy(), &sealed)?;
    let seal = passwords.for_editing(keyring, &sealed)?;
    let edited = in_editor(path, &plain, &passwords.context.settings)?;
    // Encrypting the same text again would give version control a change that is none.
    if edited == plain && passwords.keys.encrypt_vault_id.is_none() {
        return Ok(());
    }
    save(path, Some(sealed), &seal.encrypt(&edited)?)
}

/// Writes the file if it still holds what it held `before`. Otherwise keeps the edit elsewhere.
fn save(path: &Path, before: Option<Vec<u8>>, sealed: &str) -> Result<()> {
    let outcome = match std::fs::read(path).ok() == before {
        true => write_atomically(path, sealed.as_bytes()),
        false => Err(Diagnostic::invalid(format!("`{}` changed during the edit", path.display()))),
    };
    outcome.map_err(|error| {
        let keep_in = |folder: &Path| {
            let mut file =
                tempfile::NamedTempFile::with_prefix_in("unsaved-vault-", folder).ok()?;
            file.write_all(sealed.as_bytes()).ok()?;
            file.into_temp_path().keep().ok()
        };
        match path.parent().and_then(keep_in).or_else(|| keep_in(&std::env::temp_dir())) {
            Some(kept) => error.hint(format!("your version is in `{}`, encrypted", kept.display())),
            None => error.hint(format!("your version, encrypted, is:\n{sealed}")),
        }
    })
}

fn in_editor(path: &Path, plain: &[u8], settings: &Settings) -> Result<Vec<u8>> {
    let words = shell::split(&settings.editor).unwrap_or_default();
    let Some((editor, flags)) = words.split_first() else {
        return Err(Diagnostic::invalid("`EDITOR` does not name a program"));
    };
    // These reach the editor too. Outliving it is what lets the copy be wiped.
    for signal in [SIGHUP, SIGINT, SIGQUIT] {
        let _ = signal_hook::flag::register(signal, Arc::default());
    }
    // A folder of its own also hides the editor's swap and backup files.
    let folder = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o700)).tempdir();
    let folder =
        folder.map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))?;
    let copy = folder.path().join(path.file_name().unwrap_or("secret".as_ref()));
    write_atomically(&copy, plain)?;
    let edited = match Command::new(editor).args(flags).arg(&copy).status() {
        Ok(status) if status.success() => source::read_bytes(&copy),
        Ok(status) => {
            Err(Diagnostic::invalid(format!("`{editor}` failed ({status}); nothing is saved")))
        }
        Err(error) => Err(Diagnostic::io("run", editor.as_ref(), &error).hint("set `EDITOR`")),
    };
    let _ = wipe(&copy);
    edited
}

fn wipe(path: &Path) -> std::io::Result<()> {
    let mut file = std::fs::File::options().write(true).open(path)?;
    let length = file.metadata()?.len();
    std::io::copy(&mut std::io::Read::take(std::io::repeat(0), length), &mut file)?;
    file.sync_all()
}
