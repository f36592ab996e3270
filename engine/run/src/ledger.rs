//! Which machines this controller's runs have changed, with a journal or without.
//!
//! `undo` and `resume` ask it whether another run has come between. A run has a file of JSON lines,
//! and one that changes nothing leaves none.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use converge_contract::About;
use converge_host::Machine;
use converge_host::journal::next_moment;
use converge_lang::{Diagnostic, NodeMap, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::known_commands::only_looks;
use crate::{Runner, state_files};

const VERSION: u32 = 1;
const MOST_RUNS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LedgerKind {
    Playbook,
    /// A single task.
    AdHoc,
    Undo,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Heading {
    version: u32,
    pub id: String,
    pub kind: LedgerKind,
    pub command: String,
    /// The folder that it was started in.
    pub folder: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Change {
    pub host: String,
    /// The host whose task it was, which differs under `delegate_to`.
    pub for_host: String,
    pub machine: Machine,
    /// Microseconds since the epoch.
    pub at: u64,
    /// Otherwise a command was begun, which counts only if the run never came to judge it.
    is_sure: bool,
    /// Whether the first change was by a module that runs a command line.
    #[serde(default)]
    pub is_command: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "snake_case")]
enum Line {
    Started(Heading),
    Changed(Change),
    Ended,
}

/// A run, with the machines that it changed.
pub(crate) struct OtherRun {
    pub heading: Heading,
    pub changes: Vec<Change>,
}

pub struct Ledger {
    pub(crate) heading: Heading,
    folder: PathBuf,
    page: Mutex<Page>,
}

#[derive(Default)]
struct Page {
    file: Option<File>,
    /// Whether the run that this one continues had begun the file.
    was_there: bool,
    /// Whether each is sure to have been changed.
    noted: HashMap<(String, String, Machine), bool>,
}

impl Runner {
    /// Whether it is a single command such as `uptime`, which does not count as a run.
    pub(crate) fn is_look(&self, about: &About, arguments: &NodeMap) -> bool {
        let ledger = self.options.ledger.as_ref();
        ledger.is_some_and(|ledger| ledger.heading.kind == LedgerKind::AdHoc)
            && about.one_command
            && only_looks(arguments)
    }

    pub(crate) fn note_in_ledger(
        &self,
        host: &str,
        for_host: &str,
        machine: &Machine,
        is_sure: bool,
        is_command: bool,
    ) {
        let Some(ledger) = &self.options.ledger else { return };
        if let Err(error) = ledger.note(host, for_host, machine.clone(), is_sure, is_command) {
            let hint = "`undo` and `resume` will not know of this run";
            self.project.warnings().warn(error.hint(hint));
        }
    }
}

impl Ledger {
    /// `None` for an account without a home.
    pub fn new(id: String, kind: LedgerKind, command: String) -> Option<Self> {
        let folder = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
        Some(Self {
            heading: Heading { version: VERSION, id, kind, command, folder },
            folder: state_files::state_folder()?.join("ledger"),
            page: Mutex::default(),
        })
    }

    pub(crate) fn note(
        &self,
        host: &str,
        for_host: &str,
        machine: Machine,
        is_sure: bool,
        is_command: bool,
    ) -> Result<()> {
        let page = &mut *self.page.lock();
        let key = (host.to_owned(), for_host.to_owned(), machine.clone());
        if page.noted.get(&key).is_some_and(|was_sure| *was_sure || !is_sure) {
            return Ok(());
        }
        page.noted.insert(key, is_sure);
        let change = Change {
            host: host.into(),
            for_host: for_host.into(),
            machine,
            at: next_moment(),
            is_sure,
            is_command,
        };
        self.append(page, &Line::Changed(change))
    }

    pub(crate) fn finish(&self) -> Result<()> {
        let page = &mut *self.page.lock();
        if page.file.is_none() {
            return Ok(());
        }
        if !page.was_there && !page.noted.values().any(|is_sure| *is_sure) {
            return state_files::remove(&self.path());
        }
        self.append(page, &Line::Ended)?;
        let all = state_files::list(&self.folder);
        all.iter().rev().skip(MOST_RUNS).try_for_each(|old| state_files::remove(old))
    }

    /// All other runs, oldest first.
    pub(crate) fn others(&self) -> Result<Vec<OtherRun>> {
        let mut runs = Vec::new();
        for path in state_files::list(&self.folder).iter().filter(|path| **path != self.path()) {
            runs.extend(read(path)?);
        }
        Ok(runs)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(&self.heading.id)
    }

    fn append(&self, page: &mut Page, line: &Line) -> Result<()> {
        let (path, mut text) = (self.path(), state_files::json_line(line));
        let file = match &mut page.file {
            Some(file) => file,
            None => {
                page.was_there = path.exists();
                text.insert_str(0, &state_files::json_line(&Line::Started(self.heading.clone())));
                page.file.insert(state_files::open_to_append(&path)?)
            }
        };
        file.write_all(text.as_bytes()).map_err(|error| Diagnostic::io("write", &path, &error))
    }
}

fn read(path: &Path) -> Result<Option<OtherRun>> {
    let (mut heading, mut changes, mut since_start) = (None, Vec::new(), Vec::<Change>::new());
    let text = state_files::read(path)?.unwrap_or_default();
    for line in text.lines().filter_map(|line| serde_json::from_str(line).ok()) {
        match line {
            Line::Started(started) => {
                heading = Some(started);
                changes.append(&mut since_start);
            }
            Line::Changed(change) => since_start.push(change),
            Line::Ended => since_start.retain(|change| change.is_sure),
        }
    }
    changes.append(&mut since_start);
    Ok(heading.map(|heading| OtherRun { heading, changes }))
}
