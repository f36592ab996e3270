//! Where the controller keeps a project's unfinished runs.
//!
//! Each has a folder, named by its id: `run` has its command line, `steps` its records, and
//! `handlers` what it has notified. Its process holds a lock on `steps`.

use std::fs::File;
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Kind, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::seal::Seal;
use super::version1;
use crate::state_files;

/// The first line of `run`.
const VERSION: &str = "converge resume state 2";
pub(super) const DISCARD: &str = "`converge resume --discard` forgets it";

#[derive(Clone)]
pub struct Store {
    pub(super) folder: PathBuf,
    /// Apart from what it opens, so that a copy of the state folder gives nothing away.
    pub(super) key: PathBuf,
}

/// A run's command line, without the program's name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CommandLine {
    pub words: Vec<String>,
    /// The extra variables that were taken out of it, since they are secrets.
    pub withheld: Vec<String>,
    /// A part of another command, such as `pull`, cannot be resumed. Only its handlers are kept.
    pub is_nested: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Heading {
    pub command_line: CommandLine,
    /// The controller's boot, until the run has ended and its records are safely on disk.
    pub unsynced_in: Option<String>,
}

/// A run that can be continued.
pub struct Saved {
    pub command_line: CommandLine,
    /// That of its journal too, which the next run goes on with.
    pub id: String,
    pub(super) version1: Option<version1::Checkpoint>,
}

/// The folder of one run.
pub(super) struct RunFolder(pub PathBuf);

impl RunFolder {
    pub fn id(&self) -> String {
        self.0.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn heading(&self) -> PathBuf {
        self.0.join("run")
    }

    pub fn steps(&self) -> PathBuf {
        self.0.join("steps")
    }

    pub fn handlers(&self) -> PathBuf {
        self.0.join("handlers")
    }

    pub fn is_running(&self) -> bool {
        File::open(self.steps()).is_ok_and(|steps| steps.try_lock_shared().is_err())
    }
}

impl Store {
    /// That of the current folder. `None` for an account without a home.
    pub fn here() -> Option<Self> {
        let project = Sha256::digest(std::env::current_dir().ok()?.as_os_str().as_encoded_bytes());
        let name: String = project.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        Some(Self {
            folder: state_files::state_folder()?.join("projects").join(name),
            key: state_files::config_folder()?.join("state.key"),
        })
    }

    /// The last run that did not end well.
    pub fn load(&self) -> Result<Option<Saved>> {
        let Some(run) = self.runs().pop() else { return version1::load(self) };
        if run.is_running() {
            return Err(still_running());
        }
        let Heading { command_line, unsynced_in } = self.read_heading(&run)?;
        if command_line.is_nested {
            return Ok(None);
        }
        if unsynced_in.is_some_and(|boot| boot != boot_id()) {
            let problem = "cannot resume, since this machine went down before the run had ended";
            return Err(Diagnostic::new(Kind::Usage, problem)
                .hint("its last steps may not have been saved; start a new run"));
        }
        Ok(Some(Saved { command_line, id: run.id(), version1: None }))
    }

    /// Forgets the runs that are over, and all handlers that never ran.
    pub fn discard(&self) -> Result<()> {
        for run in self.runs().iter().filter(|run| !run.is_running()) {
            state_files::remove(&run.0)?;
        }
        state_files::remove(&self.owed_path())?;
        state_files::remove(&version1::path(self))
    }

    /// Forgets the runs that are over and that this one has made obsolete, but not their handlers.
    pub(super) fn prune(&self, is_obsolete: impl Fn(&CommandLine) -> bool) -> Result<()> {
        self.owed_handlers()?;
        for run in self.runs().iter().filter(|run| !run.is_running()) {
            if self.read_heading(run).is_ok_and(|heading| is_obsolete(&heading.command_line)) {
                state_files::remove(&run.0)?;
            }
        }
        match version1::load(self) {
            Ok(Some(saved)) if is_obsolete(&saved.command_line) => {
                state_files::remove(&version1::path(self))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn run(&self, id: &str) -> RunFolder {
        RunFolder(self.folder.join("runs").join(id))
    }

    /// Oldest first.
    pub(super) fn runs(&self) -> Vec<RunFolder> {
        let folders = state_files::list(&self.folder.join("runs")).into_iter().map(RunFolder);
        folders.filter(|run| run.heading().exists()).collect()
    }

    pub(super) fn seal(&self, vault_password: Option<&[u8]>) -> Result<Seal> {
        if !self.key.exists() {
            let key = converge_host::random_token();
            state_files::create(&self.key, &key.map_err(|e| Diagnostic::invalid(e.to_string()))?)?;
        }
        let key = state_files::read(&self.key)?.unwrap_or_default();
        Seal::new(&key, vault_password).ok_or_else(cannot_encrypt)
    }

    pub(super) fn write_heading(&self, run: &RunFolder, heading: &Heading) -> Result<()> {
        let sealed = self.seal(None)?.close(state_files::json_line(heading).into_bytes());
        let text = format!("{VERSION}\n{}", sealed.ok_or_else(cannot_encrypt)?);
        state_files::replace(&run.heading(), &text)
    }

    fn read_heading(&self, run: &RunFolder) -> Result<Heading> {
        let path = run.heading();
        let text = state_files::read(&path)?.unwrap_or_default();
        let Some((VERSION, sealed)) = text.split_once('\n') else { return Err(damaged(&path)) };
        let opened = self.seal(None)?.open(sealed.trim_end()).ok_or_else(|| self.locked(&path))?;
        serde_json::from_str(&opened).map_err(|_| damaged(&path))
    }

    pub(super) fn locked(&self, path: &Path) -> Diagnostic {
        let (key, path) = (self.key.display(), path.display());
        Diagnostic::invalid(format!("`{key}` does not open `{path}`")).hint(DISCARD)
    }
}

pub(super) fn boot_id() -> String {
    std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default()
}

pub(super) fn damaged(path: &Path) -> Diagnostic {
    Diagnostic::invalid(format!("`{}` is damaged, or from a newer converge", path.display()))
        .hint(DISCARD)
}

pub(super) fn still_running() -> Diagnostic {
    Diagnostic::new(
        Kind::Usage,
        "cannot resume, since the last run from this folder is still going",
    )
}

pub(super) fn cannot_encrypt() -> Diagnostic {
    Diagnostic::invalid("the state for `resume` cannot be encrypted")
}
