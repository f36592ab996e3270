//! Where the controller keeps a project's unfinished run, and the handlers that it owes.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use converge_lang::vault::{self, Keyring};
use converge_lang::{Diagnostic, Map, Result, Value, json, map};
use sha2::{Digest, Sha256};

use super::Saved;
use super::saved::{list, text};

const VERSION: i128 = 1;
const RUN: &str = "run";
const HANDLERS: &str = "handlers.json";

pub struct Store {
    folder: PathBuf,
    /// Apart from what it opens, so that a copy of the state folder gives nothing away.
    key: PathBuf,
}

impl Store {
    /// That of the current folder. `None` for an account without a home.
    pub fn here() -> Option<Self> {
        let set =
            |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let base = |name, usual| {
            set(name).or_else(|| Some(set("HOME")?.join(usual))).map(|base| base.join("converge"))
        };
        let project = Sha256::digest(std::env::current_dir().ok()?.as_os_str().as_encoded_bytes());
        let name: String = project.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        Some(Self {
            folder: base("XDG_STATE_HOME", ".local/state")?.join("projects").join(name),
            key: base("XDG_CONFIG_HOME", ".config")?.join("state.key"),
        })
    }

    pub fn save(&self, saved: &Saved) -> Result<()> {
        if read(&self.key)?.is_none() {
            let key = converge_host::random_token()
                .map_err(|error| Diagnostic::invalid(error.to_string()))?;
            write(&self.key, &key)?;
        }
        let run = versioned(
            map! { "words" => saved.words.clone(), "journal" => saved.journal.clone(), "trail" => &saved.trail },
        );
        write(
            &self.folder.join(RUN),
            &vault::encrypt(run.as_bytes(), read(&self.key)?.unwrap_or_default().as_bytes(), None)?,
        )
    }

    pub fn load(&self) -> Result<Option<Saved>> {
        let path = self.folder.join(RUN);
        let Some(armoured) = read(&path)? else { return Ok(None) };
        let mut keyring = Keyring::default();
        keyring.add(vault::DEFAULT_LABEL, read(&self.key)?.unwrap_or_default());
        let locked = |_| {
            Diagnostic::invalid(format!(
                "`{}` does not open `{}`",
                self.key.display(),
                path.display()
            ))
            .hint(DISCARD)
        };
        let run = parse(
            &path,
            &String::from_utf8_lossy(&keyring.decrypt(armoured.as_bytes()).map_err(locked)?),
        )?;
        let journal = run.get("journal").and_then(Value::as_str).map(String::from);
        Ok(Some(Saved {
            words: list(&run, "words").iter().map(Value::to_string).collect(),
            journal,
            trail: text(&run, "trail"),
        }))
    }

    pub fn discard(&self) -> Result<()> {
        remove(&self.folder.join(RUN))
    }

    /// By host and name.
    pub fn owed_handlers(&self) -> Result<BTreeSet<(String, String)>> {
        let path = self.folder.join(HANDLERS);
        let stored =
            read(&path)?.map(|stored| parse(&path, &stored)).transpose()?.unwrap_or_default();
        Ok(list(&stored, "handlers")
            .iter()
            .map(|entry| (text(entry, "host"), text(entry, "name")))
            .collect())
    }

    pub fn set_owed_handlers(&self, handlers: &BTreeSet<(String, String)>) -> Result<()> {
        let (path, entries) = (
            self.folder.join(HANDLERS),
            handlers.iter().map(|(host, name)| map! { "host" => host, "name" => name }),
        );
        if handlers.is_empty() {
            remove(&path)
        } else {
            write(&path, &versioned(map! { "handlers" => entries.collect::<Value>() }))
        }
    }
}

const DISCARD: &str = "`converge resume --discard` forgets it";

fn versioned(mut content: Map) -> String {
    content.set("version", VERSION);
    json::dump(&content.into(), &json::Style::default())
}

fn parse(path: &Path, stored: &str) -> Result<Value> {
    let content =
        json::parse(stored).ok().filter(|content| content.get("version") == Some(&VERSION.into()));
    content.ok_or_else(|| {
        Diagnostic::invalid(format!("`{}` is damaged, or from a newer converge", path.display()))
            .hint(DISCARD)
    })
}

fn is_absent(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if is_absent(&error) => Ok(None),
        text => text.map(Some).map_err(|error| Diagnostic::io("read", path, &error)),
    }
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).or_else(|error| {
        if is_absent(&error) { Ok(()) } else { Err(Diagnostic::io("remove", path, &error)) }
    })
}

/// A temporary file is private, and stays so.
fn write(path: &Path, content: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let store = || -> std::io::Result<()> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content.as_bytes())?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    store().map_err(|error| Diagnostic::io("write", path, &error))
}
