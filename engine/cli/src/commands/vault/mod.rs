//! `converge vault`: encrypts, shows and edits secrets as `ansible-vault` does.

mod actions;
mod editor;
mod passwords;

use std::io::{ErrorKind, IsTerminal, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use actions::{Action, Keys, Texts};
use converge_contract::Prompt;
use converge_lang::vault::{self, Keyring};
use converge_lang::{Diagnostic, Kind, Result, source};
use converge_project::files::{first_line, write_atomically};
use converge_project::paths;
use converge_report::Console;
use passwords::{Passwords, Seal};

use crate::arguments::ProjectArgs;
use crate::context::Context;
use crate::exit::{self, Outcome};
use crate::program::Invocation;

/// The name that stands for standard input or output.
const STANDARD: &str = "-";

#[derive(clap::Args)]
pub(crate) struct VaultCommand {
    #[command(subcommand)]
    action: Action,
    /// Say more
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

pub(crate) fn run(arguments: &VaultCommand, invocation: &Invocation) -> Outcome {
    let flags = ProjectArgs { verbose: arguments.verbose, ..ProjectArgs::default() };
    exit::conclude(act(&arguments.action, &Context::new(invocation, &flags)?), invocation)
}

fn act(action: &Action, context: &Context) -> Result<()> {
    let passwords = |keys| Passwords { keys, context };
    let (settings, console) = (&context.settings, &*context.console);
    match action {
        Action::Create { on, skip_tty_check } => {
            if !skip_tty_check && !std::io::stdout().is_terminal() {
                return Err(Diagnostic::new(Kind::Usage, "the editor needs a terminal")
                    .hint("if yours does not, add `--skip-tty-check`"));
            }
            let seal = passwords(&on.keys).for_encrypting()?;
            on.files
                .iter()
                .try_for_each(|name| editor::create(&paths::expand_here(name), &seal, settings))
        }
        Action::Edit(on) => {
            let passwords = passwords(&on.keys);
            let keyring = passwords.for_decrypting()?;
            on.files
                .iter()
                .try_for_each(|name| editor::edit(&paths::expand_here(name), &keyring, &passwords))
        }
        Action::View(on) => {
            let keyring = passwords(&on.keys).for_decrypting()?;
            on.files
                .iter()
                .try_for_each(|name| write(STANDARD, &open(&keyring, name, &read(name, console)?)?))
        }
        Action::Encrypt(on) => {
            let seal = passwords(&on.keys).for_encrypting()?;
            convert(console, &on.files, on.output.as_deref(), |name, plain| {
                match vault::is_encrypted(plain) {
                    true => Err(Diagnostic::invalid(format!("`{name}` is encrypted already"))),
                    false => seal.encrypt(plain).map(String::into_bytes),
                }
            })
        }
        Action::Decrypt(on) => {
            let keyring = passwords(&on.keys).for_decrypting()?;
            convert(console, &on.files, on.output.as_deref(), |name, sealed| {
                open(&keyring, name, sealed)
            })
        }
        Action::Rekey { on, new_vault_id, new_vault_password_file } => {
            let passwords = passwords(&on.keys);
            let keyring = passwords.for_decrypting()?;
            let file = new_vault_password_file.as_ref().map(|file| format!("@{file}"));
            let seal = passwords.for_rekeying(new_vault_id.clone().or(file), &keyring)?;
            convert(console, &on.files, None, |name, sealed| {
                Ok(seal.encrypt(&open(&keyring, name, sealed)?)?.into())
            })
        }
        Action::EncryptString(texts) => {
            encrypt_texts(texts, &passwords(&texts.keys).for_encrypting()?, console)
        }
    }
}

fn open(keyring: &Keyring, name: &str, sealed: &[u8]) -> Result<Vec<u8>> {
    if !vault::is_encrypted(sealed) {
        return Err(Diagnostic::invalid(format!("`{name}` is not encrypted")));
    }
    keyring.decrypt(sealed).map_err(|error| error.at(&first_line(name.as_ref(), sealed)))
}

fn read(name: &str, console: &Console) -> Result<Vec<u8>> {
    if name != STANDARD {
        return source::read_bytes(&paths::expand_here(name));
    }
    if std::io::stdin().is_terminal() {
        console.remark("Reading from the terminal. End with Ctrl-D, twice if not on a new line.");
    }
    let mut bytes = Vec::new();
    let outcome = std::io::stdin().read_to_end(&mut bytes);
    outcome.map(|_| bytes).map_err(|error| Diagnostic::io("read", Path::new(name), &error))
}

fn write(name: &str, content: &[u8]) -> Result<()> {
    if name == STANDARD {
        // Unlike the console, this tells when the disk is full.
        let mut stdout = std::io::stdout();
        return match stdout.write_all(content).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Diagnostic::io("write", Path::new(name), &error))
            }
            _ => Ok(()),
        };
    }
    let path = paths::expand_here(name);
    // The new file takes the old one's mode, which was chosen for text that gave nothing away.
    if path.is_file() && !vault::is_encrypted(content) {
        let made_private = std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600));
        made_private.map_err(|error| Diagnostic::io("write", &path, &error))?;
    }
    write_atomically(&path, content)
}

/// Converts every file before it writes any, so that a mistake leaves all as they were.
fn convert(
    console: &Console,
    names: &[String],
    output: Option<&str>,
    change: impl Fn(&str, &[u8]) -> Result<Vec<u8>>,
) -> Result<()> {
    if output.is_some() && names.len() > 1 {
        return Err(Diagnostic::new(Kind::Usage, "`--output` works with just one file"));
    }
    let results =
        names.iter().map(|name| change(name, &read(name, console)?)).collect::<Result<Vec<_>>>()?;
    for (name, result) in names.iter().zip(results) {
        let name = output.unwrap_or(name);
        write(name, &result)?;
        if name != STANDARD && std::io::stderr().is_terminal() {
            let verb = if vault::is_encrypted(&result) { "Encrypted" } else { "Decrypted" };
            console.remark(&format!("{verb} {name}"));
        }
    }
    Ok(())
}

fn encrypt_texts(arguments: &Texts, seal: &Seal, console: &Console) -> Result<()> {
    let (mut entries, mut names) = (Vec::new(), arguments.name.iter().cloned());
    if arguments.prompt {
        let ask = |text: &str, echo| {
            let answer = console.ask(&Prompt { text: text.to_owned(), echo });
            answer.ok_or_else(|| Diagnostic::new(Kind::Usage, "`--prompt` needs a terminal"))
        };
        let name = names.next().map_or_else(|| ask("Variable name (or none): ", true), Ok)?;
        entries.push((Some(name), ask("Text to encrypt: ", arguments.show_input)?.into_bytes()));
    }
    let (dashes, texts): (Vec<_>, Vec<_>) = arguments.texts.iter().partition(|t| *t == STANDARD);
    if !dashes.is_empty()
        || arguments.stdin_name.is_some()
        || (texts.is_empty() && !arguments.prompt)
    {
        let name =
            arguments.stdin_name.clone().or_else(|| texts.is_empty().then(|| names.next())?);
        entries.push((name, read(STANDARD, console)?));
    }
    entries.extend(texts.into_iter().map(|text| (names.next(), text.clone().into_bytes())));
    let mut yaml = String::new();
    for (name, text) in entries {
        if text.is_empty() {
            return Err(Diagnostic::new(Kind::Usage, "the text to encrypt is empty"));
        }
        yaml.extend(name.filter(|name| !name.is_empty()).map(|name| format!("{name}: ")));
        yaml.push_str("!vault |\n");
        yaml.extend(seal.encrypt(&text)?.lines().map(|line| format!("          {line}\n")));
    }
    write(&arguments.output, yaml.as_bytes())
}
