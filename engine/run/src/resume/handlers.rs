//! The handlers that runs have notified and never got to.
//!
//! A run notes a notification before the change that causes it, and strikes it out later. Once the
//! run is over, however it ended, what is left joins the project's list.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use converge_lang::{Diagnostic, Result};
use converge_project::HostName;
use serde::{Deserialize, Serialize};

use super::store::{self, RunFolder, Store};
use crate::state_files;

const VERSION: u32 = 2;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OwedHandler {
    pub host: String,
    /// As it was notified. Version 1 has the handler's own name, behind its role's.
    pub name: String,
    /// The name of the task that notified it, unless that was a handler. Version 1 has none of these.
    pub(super) notifier: Option<String>,
    pub(super) run: Option<String>,
    /// The playbook and the inventory.
    pub(super) scope: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum HandlerLine {
    Notified {
        token: u64,
        host: String,
        scope: String,
        notifier: Option<String>,
        names: Vec<String>,
    },
    /// The task failed, or changed nothing after all.
    Withdrawn { token: u64 },
    /// Whichever run notified them, unless they were skipped.
    Ran { host: String, scope: String, was_skipped: bool, names: Vec<String> },
    /// The host has finished its play, so what this run has left is not to run.
    Closed { host: String },
}

#[derive(Serialize, Deserialize)]
struct List {
    version: u32,
    handlers: BTreeSet<OwedHandler>,
}

impl OwedHandler {
    /// With `only_of`, it also has to be that run's.
    pub(super) fn is_settled_by(
        &self,
        names: &[String],
        scope: &str,
        only_of: Option<&String>,
    ) -> bool {
        let answers =
            |name: &String| self.name == *name || self.name.ends_with(&format!(" : {name}"));
        names.iter().any(answers)
            && self.scope.as_ref().is_none_or(|own| own == scope)
            && (only_of.is_none() || self.run.as_ref() == only_of)
    }
}

impl Store {
    pub fn owed_handlers(&self) -> Result<BTreeSet<OwedHandler>> {
        for run in self.runs().iter().filter(|run| !run.is_running()) {
            self.settle(run)?;
        }
        self.read_owed()
    }

    /// For a run that has been undone on these hosts.
    pub(crate) fn forget_handlers(&self, run: &str, hosts: &[HostName]) -> Result<()> {
        let is_moot = |owed: &OwedHandler| {
            owed.run.as_deref() == Some(run) && hosts.iter().any(|host| **host == *owed.host)
        };
        match self.owed_handlers()?.iter().any(is_moot) {
            true => self.amend_owed(|all| all.retain(|owed| !is_moot(owed))),
            false => Ok(()),
        }
    }

    /// Moves what a run has left into the project's list.
    pub(super) fn settle(&self, run: &RunFolder) -> Result<()> {
        let Some(text) = state_files::read(&run.handlers())? else { return Ok(()) };
        let lines = text.lines().filter_map(|line| serde_json::from_str(line).ok());
        self.amend_owed(|all| apply(lines, run.id(), all))?;
        state_files::remove(&run.handlers())
    }

    pub(super) fn owed_path(&self) -> PathBuf {
        self.folder.join("handlers.json")
    }

    fn read_owed(&self) -> Result<BTreeSet<OwedHandler>> {
        let path = self.owed_path();
        let Some(text) = state_files::read(&path)? else { return Ok(BTreeSet::new()) };
        let list = serde_json::from_str::<List>(&text).ok().filter(|list| list.version <= VERSION);
        Ok(list.ok_or_else(|| store::damaged(&path))?.handlers)
    }

    fn amend_owed(&self, amend: impl FnOnce(&mut BTreeSet<OwedHandler>)) -> Result<()> {
        // Several runs from one folder may end at once.
        let path = self.folder.join("handlers.lock");
        let lock = state_files::open_to_append(&path)?;
        lock.lock().map_err(|error| Diagnostic::io("lock", &path, &error))?;
        let mut handlers = self.read_owed()?;
        amend(&mut handlers);
        if handlers.is_empty() {
            return state_files::remove(&self.owed_path());
        }
        let list = List { version: VERSION, handlers };
        state_files::replace(&self.owed_path(), &state_files::json_line(&list))
    }
}

fn apply(lines: impl Iterator<Item = HandlerLine>, run: String, all: &mut BTreeSet<OwedHandler>) {
    let mut own = BTreeMap::<String, Vec<(u64, OwedHandler)>>::new();
    let mut hosts = BTreeMap::new();
    for line in lines {
        match line {
            HandlerLine::Notified { token, host, scope, notifier, names } => {
                let (name, run, scope) = (String::new(), Some(run.clone()), Some(scope));
                let owed = OwedHandler { host: host.clone(), name, notifier, run, scope };
                let owed =
                    names.into_iter().map(|name| (token, OwedHandler { name, ..owed.clone() }));
                own.entry(host.clone()).or_default().extend(owed);
                hosts.insert(token, host);
            }
            HandlerLine::Withdrawn { token } => {
                if let Some(owed) = hosts.get(&token).and_then(|host| own.get_mut(host)) {
                    owed.retain(|(its, _)| *its != token);
                }
            }
            HandlerLine::Ran { host, scope, names, was_skipped } => {
                let only_of = was_skipped.then_some(&run);
                let has_run = |owed: &OwedHandler| owed.is_settled_by(&names, &scope, only_of);
                all.retain(|owed| owed.host != host || !has_run(owed));
                own.entry(host).or_default().retain(|(_, owed)| !has_run(owed));
            }
            HandlerLine::Closed { host } => _ = own.remove(&host),
        }
    }
    all.extend(own.into_values().flatten().map(|(_, owed)| owed));
}
