//! Passwords from files, scripts and prompts.

use std::path::Path;
use std::process::{Command, Stdio};

use converge_lang::vault::{self, Keyring};
use converge_lang::{Diagnostic, Result, Warnings, source};

use crate::{Settings, paths, program};

/// What the command line and the environment say about vault passwords.
#[derive(Clone, Default)]
pub struct VaultOptions {
    /// `LABEL@SOURCE` or `SOURCE`, where a source is a file, a script or `prompt`.
    pub ids: Vec<String>,
    pub password_files: Vec<String>,
    pub ask: bool,
    /// A password itself. It stands in for the question that `ask_vault_pass` would ask.
    pub supplied: Option<Vec<u8>>,
}

/// Shows a prompt such as `Vault password: ` and reads a line without echo.
pub type Prompt<'a> = &'a dyn Fn(&str) -> Result<String>;

/// The passwords of the options and the settings. One that fails is a warning if another works.
pub fn keyring(
    options: &VaultOptions,
    settings: &Settings,
    prompt: Prompt,
    warnings: &Warnings,
) -> Result<Keyring> {
    let ids = settings.vault_identity_list.iter().chain(&options.ids);
    let mut sources: Vec<_> = ids.map(|id| split_id(id, &settings.vault_identity)).collect();
    let configured = settings.vault_password_file.as_ref().map(|path| path.to_string_lossy());
    let files = options.password_files.iter().map(String::as_str).chain(configured.as_deref());
    let always_asks = settings.ask_vault_pass && options.supplied.is_none();
    let asked = (options.ask || always_asks).then_some("prompt");
    sources.extend(files.chain(asked).map(|source| (settings.vault_identity.as_str(), source)));

    let (mut keyring, mut errors) = (Keyring::new(settings.vault_id_match), Vec::new());
    for (label, source) in sources {
        match vault_password(label, source, prompt, &keyring) {
            Ok(password) => keyring.add(label, password),
            Err(error) => errors.push(error),
        }
    }
    if let Some(password) = &options.supplied {
        keyring.add(&settings.vault_identity, &**password);
    }
    let fatal = errors.pop_if(|_| keyring.is_empty());
    for error in errors {
        warnings.warn(error);
    }
    fatal.map_or(Ok(keyring), Err)
}

/// The label and the source of a vault id.
pub fn split_id<'a>(id: &'a str, default_label: &'a str) -> (&'a str, &'a str) {
    let (label, source) = id.split_once('@').unwrap_or(("", id));
    (if label.is_empty() { default_label } else { label }, source)
}

/// One vault password. Its file may itself be a vault that one of the `known` passwords opens.
pub fn vault_password(
    label: &str,
    source: &str,
    prompt: Prompt,
    known: &Keyring,
) -> Result<Vec<u8>> {
    let password = if ["prompt", "prompt_ask_vault_pass"].contains(&source) {
        let named = if label == vault::DEFAULT_LABEL { "".into() } else { format!(" ({label})") };
        prompt(&format!("Vault password{named}: "))?.trim().into()
    } else {
        let path = paths::from_argument(source);
        let is_client = path.file_stem().is_some_and(|s| s.to_string_lossy().ends_with("-client"));
        let password = read(&path, &if is_client { vec!["--vault-id", label] } else { vec![] })?;
        if vault::is_encrypted(&password) {
            without_line_ends(&known.decrypt(&password)?)
        } else {
            password
        }
    };
    if password.is_empty() {
        return Err(Diagnostic::invalid(format!("the vault password from `{source}` is empty")));
    }
    Ok(password)
}

/// A login or become password, from a file, a script, or standard input for `-`.
pub fn password_from_file(path: &Path) -> Result<String> {
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    let password = read(&paths::from_argument(&path.to_string_lossy()), &[])?;
    String::from_utf8(password).ok().filter(|password| !password.is_empty()).ok_or_else(|| {
        Diagnostic::invalid(format!("the password in `{}` is empty or not text", path.display()))
    })
}

fn read(path: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    if !paths::is_executable(path) {
        return Ok(source::read_bytes(path)?.trim_ascii().to_vec());
    }
    // The script may have a question of its own for the user.
    let mut command = Command::new(path);
    command.args(arguments).stdin(Stdio::inherit()).stderr(Stdio::inherit());
    let printed = program::output(&mut command)
        .map_err(|error| error.hint("an executable password file is run as a script"))?;
    Ok(without_line_ends(&printed))
}

fn without_line_ends(bytes: &[u8]) -> Vec<u8> {
    let is_content = |byte: &u8| !b"\r\n".contains(byte);
    let start = bytes.iter().position(is_content).unwrap_or(0);
    bytes[start..bytes.iter().rposition(is_content).map_or(start, |last| last + 1)].to_vec()
}
