//! A saved plan's file: JSON with names and digests, and no content.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use converge_lang::source::read_bytes;
use converge_lang::vault::Keyring;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::files::write_atomically;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind};
use super::digest::{Digest, Key};

const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedPlan {
    /// The format's version, under a name that tells the file from other JSON.
    converge_plan: u32,
    #[serde(flatten)]
    pub heading: Heading,
    salt: String,
    key: Digest,
    /// The controller's files that the dry run read.
    pub read: BTreeSet<String>,
    /// Those, and the files around them that an unknown task may use.
    pub(super) inputs: BTreeMap<String, Digest>,
    /// The inventory's groups and variables and the extra variables, by how a message names them.
    pub(super) variables: BTreeMap<String, Digest>,
    /// Those that change something or are unknown on some host, by their ids.
    pub(super) tasks: BTreeMap<Digest, TaskName>,
    pub(super) hosts: BTreeMap<String, Host>,
}

/// Where a plan comes from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heading {
    /// The release that made it.
    pub converge: String,
    pub made: String,
    pub by: String,
    /// Those after `converge` that apply it.
    pub words: Vec<String>,
    /// The variables that were taken out of the words, since they are secrets.
    pub withheld: Vec<String>,
    pub runs_probes: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TaskName {
    pub name: String,
    /// Its file and line.
    pub place: String,
    /// Tasks are listed in the order in which they first ran.
    pub order: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Host {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// By their tasks' ids. A task that is not here changes nothing.
    pub steps: BTreeMap<Digest, Step>,
    /// The tasks that the dry run came to. An unknown task may lead to others, as into a `rescue`.
    pub reached: BTreeSet<Digest>,
}

/// All that one task does on one host, with all its items and however often it is included.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Step {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unknown: bool,
    /// Whether the dry run reported a change.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_change: bool,
    /// Whether the dry run failed, and that was ignored or rescued.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fails: bool,
    /// Whether it is unknown, and may bring hosts into the run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub adds_hosts: bool,
    pub arguments: BTreeSet<Digest>,
    pub changes: Vec<Change>,
    /// Why it failed. Such a plan is only compared, and never saved.
    #[serde(skip)]
    pub failure: Option<String>,
}

/// A task as a plan lists it for one host.
#[derive(PartialEq, Eq, Hash)]
pub struct PlannedTask {
    pub name: String,
    pub place: String,
    pub is_unknown: bool,
    /// Each with its sign, such as `~ /etc/motd`.
    pub changes: Vec<String>,
}

impl SavedPlan {
    pub(super) fn new(key: &Key) -> Self {
        Self {
            converge_plan: VERSION,
            salt: key.salt.clone(),
            key: key.fingerprint(),
            ..Self::default()
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let hint = "`converge plan --out FILE` makes one";
        let no_plan =
            |why: String| Diagnostic::invalid(format!("`{}` {why}", path.display())).hint(hint);
        let stored: serde_json::Value = serde_json::from_slice(&read_bytes(path)?)
            .map_err(|error| no_plan(format!("is no plan, or is cut short: {error}")))?;
        match stored.get("converge_plan").and_then(serde_json::Value::as_u64) {
            None => Err(no_plan("is no plan of converge's".into())),
            Some(version) if version != u64::from(VERSION) => Err(no_plan(format!(
                "is a plan of version {version}, and this converge reads version {VERSION}"
            ))),
            Some(_) => serde_json::from_value(stored)
                .map_err(|error| no_plan(format!("is damaged: {error}"))),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let text =
            serde_json::to_string(self).map_err(|error| Diagnostic::invalid(error.to_string()))?;
        write_atomically(path, (text + "\n").as_bytes())
    }

    /// The key of its digests.
    pub fn key(&self, keyring: &Keyring) -> Result<Key> {
        let key = Key::with_salt(&self.salt, keyring);
        if key.fingerprint() != self.key {
            let error =
                Diagnostic::new(Kind::Usage, "the plan was made with other vault passwords");
            return Err(error.hint("give those that `converge plan` had, and no others"));
        }
        Ok(key)
    }

    /// What each host is to do, in the order of the tasks.
    pub fn listing(&self) -> IndexMap<&str, Vec<PlannedTask>> {
        let list = |host: &Host| {
            let mut steps: Vec<_> =
                host.steps.iter().filter(|(_, step)| step.is_change || step.is_unknown).collect();
            steps.sort_by_key(|(id, _)| self.name_of(id).order);
            let listed = |(id, step): (&Digest, &Step)| {
                let TaskName { name, place, .. } = self.name_of(id);
                let changes = indexmap::IndexSet::<_>::from_iter(
                    step.changes
                        .iter()
                        .filter(|change| change.kind != ChangeKind::Opaque || !step.is_unknown)
                        .map(Change::to_string),
                );
                PlannedTask {
                    name,
                    place,
                    is_unknown: step.is_unknown,
                    changes: changes.into_iter().collect(),
                }
            };
            steps.into_iter().map(listed).collect()
        };
        self.hosts.iter().map(|(name, host)| (&**name, list(host))).collect()
    }

    pub(super) fn name_of(&self, id: &str) -> TaskName {
        self.tasks.get(id).cloned().unwrap_or_default()
    }
}

impl std::fmt::Display for TaskName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &*self.place {
            "" => write!(f, "`{}`", self.name),
            place => write!(f, "`{}` ({place})", self.name),
        }
    }
}
