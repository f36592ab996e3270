//! Writes a run's records as it goes.
//!
//! They wait in memory until a host is about to be changed, or has been. So a run that changes
//! nothing writes nothing, and a kill loses only steps that are safe to take again.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use converge_lang::vault::Keyring;
use converge_lang::{Diagnostic, Result};

use super::handlers::HandlerLine;
use super::record::Record;
use super::seal::Seal;
use super::store::{self, CommandLine, Heading, RunFolder, Store};
use crate::state_files;

const MOST_WAITING: usize = 1 << 20;
/// A file's times lag by up to this, so an edit made any sooner could pass for the run's own.
pub(super) const TICK: Duration = Duration::from_millis(10);

pub(super) struct Log {
    pub store: Store,
    pub run: RunFolder,
    pub command_line: CommandLine,
    /// The steps have digests of secrets, so they need it besides the key.
    vault_password: Option<Vec<u8>>,
    waiting: Vec<u8>,
    steps: Option<(File, Seal)>,
    handlers: Option<File>,
}

impl Log {
    pub fn new(store: Store, id: &str, command_line: CommandLine, keyring: &Keyring) -> Self {
        let vault_password = keyring.passwords().next().map(|(_, password)| password.to_vec());
        let (run, waiting) = (store.run(id), Vec::new());
        Self { store, run, command_line, vault_password, waiting, steps: None, handlers: None }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_none() && self.waiting.is_empty()
    }

    pub fn is_on_disk(&self) -> bool {
        self.steps.is_some()
    }

    pub fn has_handler_lines(&self) -> bool {
        self.handlers.is_some()
    }

    /// Reads what is there, and takes the lock to go on from it.
    pub fn reopen(&mut self, keyring: &Keyring) -> Result<Vec<Record>> {
        let (path, file) = (self.run.steps(), self.lock()?);
        let text = state_files::read(&path)?.unwrap_or_default();
        let seal = self.seal_that_opens(text.lines().next(), keyring)?;
        let mut records = Vec::new();
        for line in text.lines() {
            for record in seal.open(line).ok_or_else(|| store::damaged(&path))?.lines() {
                records.push(serde_json::from_str(record).map_err(|_| store::damaged(&path))?);
            }
        }
        self.steps = Some((file, seal));
        Ok(records)
    }

    fn seal_that_opens(&self, line: Option<&str>, keyring: &Keyring) -> Result<Seal> {
        let passwords = keyring.passwords().map(|(_, password)| Some(password));
        for password in passwords.chain([None]) {
            let seal = self.store.seal(password)?;
            if line.is_none_or(|line| seal.open(line).is_some()) {
                return Ok(seal);
            }
        }
        let problem = "cannot resume without the vault password that the run had";
        Err(Diagnostic::invalid(problem).hint(store::DISCARD))
    }

    pub fn add(&mut self, line: Vec<u8>) -> Result<()> {
        // A command's output may be large, and so is not copied.
        if line.len() > MOST_WAITING {
            self.flush()?;
            self.waiting = line;
        } else {
            self.waiting.extend(line);
        }
        if self.waiting.len() > MOST_WAITING { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.steps.is_none() {
            self.steps = Some((self.lock()?, self.store.seal(self.vault_password.as_deref())?));
            self.write_heading(false)?;
        }
        let Some((file, seal)) = self.steps.as_mut().filter(|_| !self.waiting.is_empty()) else {
            return Ok(());
        };
        let sealed =
            seal.close(std::mem::take(&mut self.waiting)).ok_or_else(store::cannot_encrypt)?;
        append(file, &self.run.steps(), sealed)
    }

    pub fn add_handler_line(&mut self, line: &HandlerLine) -> Result<()> {
        self.flush()?;
        let path = self.run.handlers();
        let file = match &mut self.handlers {
            Some(file) => file,
            None => self.handlers.insert(state_files::open_to_append(&path)?),
        };
        append(file, &path, state_files::json_line(line))
    }

    pub fn write_heading(&self, is_synced: bool) -> Result<()> {
        let unsynced_in = (!is_synced).then(store::boot_id);
        let heading = Heading { command_line: self.command_line.clone(), unsynced_in };
        self.store.write_heading(&self.run, &heading)
    }

    /// Leaves the run to be resumed, and all older ones not.
    pub fn keep(mut self) -> Result<()> {
        self.flush()?;
        if let Some((file, _)) = &self.steps {
            file.sync_data().map_err(|error| Diagnostic::io("write", &self.run.steps(), &error))?;
        }
        self.write_heading(true)?;
        std::thread::sleep(TICK);
        self.store.prune(|_| true)
    }

    /// Keeps nothing but the handlers that are owed.
    pub fn discard(self) -> Result<()> {
        if self.steps.is_none() {
            return Ok(());
        }
        let settled = self.store.settle(&self.run);
        state_files::remove(&self.run.0).and(settled)
    }

    fn lock(&self) -> Result<File> {
        let file = state_files::open_to_append(&self.run.steps())?;
        file.try_lock().map_err(|_| store::still_running())?;
        Ok(file)
    }
}

fn append(file: &mut File, path: &Path, line: impl Display) -> Result<()> {
    // All but the largest are one write, which a kill does not cut short.
    let mut output = BufWriter::with_capacity(4 * MOST_WAITING, file);
    let written = write!(output, "{line}").and_then(|()| output.flush());
    written.map_err(|error| Diagnostic::io("write", path, &error))
}
