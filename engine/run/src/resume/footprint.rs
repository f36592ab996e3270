//! What one task used and did on one host, noted while it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_host::Account;
use converge_lang::scope::{Binding, Scope, Scopes};
use converge_lang::template::LookupCall;
use converge_lang::{NodeMap, Value, map};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::digest::{self, Digest, Digests};
use crate::known_commands;

/// More variables of other hosts than this are kept as one input.
const MOST_HOST_VARIABLES: usize = 64;
/// An unbroken run would not get the same from these twice either.
const RANDOM_LOOKUPS: [&str; 3] = ["password", "random_choice", "random_string"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    Variable(String),
    HostVariable {
        host: String,
        name: String,
    },
    HostVariables,
    /// The names in `hostvars`.
    Hosts,
    /// On the controller.
    File(String),
    /// Which file a name stood for, since another may come to hide it.
    Found(String),
    /// The digest is that of its terms.
    Lookup(String, Digest),
    Account,
}

/// What a task or an item used and did.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Marks {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", with = "pairs")]
    pub inputs: BTreeMap<Input, Digest>,
    /// The paths and other things that it set out to change.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub touched: BTreeSet<String>,
    /// Whether it did something that may not be safe to do twice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_command: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_journaled: bool,
    /// What an edit was to leave. Only an attempt has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edit: Option<Digest>,
    /// Whether it was begun as a change, so that its end has to be written at once.
    #[serde(skip)]
    pub has_acted: bool,
}

pub(crate) struct Footprint {
    digests: Arc<Digests>,
    marks: Mutex<Marks>,
    is_paused: AtomicBool,
}

impl Marks {
    pub fn add(&mut self, other: &Self) {
        for (input, digest) in &other.inputs {
            self.inputs.entry(input.clone()).or_insert(*digest);
        }
        self.touched.extend(other.touched.iter().cloned());
        self.is_command |= other.is_command;
        self.is_journaled |= other.is_journaled;
        self.has_acted |= other.has_acted;
    }

    /// Whether it has read one of these variables, or any of another host.
    pub fn has_read(&self, variables: &NodeMap) -> bool {
        self.inputs.keys().any(|input| match input {
            Input::Variable(name) => variables.contains(name),
            other => matches!(other, Input::HostVariable { .. } | Input::HostVariables),
        })
    }

    /// In a fleet, a template that reads every host would else make the state grow with its square.
    #[must_use]
    pub fn compacted(mut self) -> Self {
        let is_of_host = |input: &Input| matches!(input, Input::HostVariable { .. });
        if self.inputs.keys().filter(|input| is_of_host(input)).count() > MOST_HOST_VARIABLES {
            let all = self.inputs.extract_if(.., |input, _| is_of_host(input));
            let digest =
                all.fold(0, |sum: u64, (_, digest)| sum.rotate_left(7).wrapping_add(digest));
            self.inputs.insert(Input::HostVariables, digest);
        }
        self
    }
}

impl Footprint {
    pub fn new(digests: Arc<Digests>) -> Arc<Self> {
        Arc::new(Self { digests, marks: Mutex::default(), is_paused: AtomicBool::new(false) })
    }

    /// The same variables, of which each read is noted.
    pub fn watch(self: &Arc<Self>, scope: Arc<dyn Scope>) -> Arc<dyn Scope> {
        Arc::new(Watched { footprint: self.clone(), below: scope, host: None })
    }

    /// For what decides only how a host is reached, and may be mended before a run is resumed.
    pub fn unwatched<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_paused.store(true, Ordering::Relaxed);
        let result = work();
        self.is_paused.store(false, Ordering::Relaxed);
        result
    }

    fn note_file(&self, path: &Path) {
        self.note(Input::File(path.to_string_lossy().into()), || self.digests.of_path(path));
    }

    pub fn note_found(&self, name: &str, path: &Path) {
        self.note(Input::Found(name.into()), || digest::of_text(&path.to_string_lossy()));
        self.note_file(path);
    }

    pub fn note_lookup(&self, call: &LookupCall, found: &[Value]) {
        let name = call.name.rsplit('.').next().unwrap_or_default();
        let is_fleeting = |term: &Value| term.as_str().is_some_and(known_commands::is_fleeting);
        if RANDOM_LOOKUPS.contains(&name) || name == "pipe" && call.terms.iter().all(is_fleeting) {
            return;
        }
        let terms = map! { "terms" => call.terms.clone(), "options" => call.options.clone() };
        let input = Input::Lookup(call.name.clone(), digest::of_value(&terms.into()));
        self.note(input, || digest::of_value(&found.to_vec().into()));
    }

    pub fn note_account(&self, account: &Account) {
        let user = if let Account::Become(other) = account { &other.user } else { "" };
        self.note(Input::Account, || digest::of_text(user));
    }

    pub fn add(&self, marks: &Marks) {
        self.marks.lock().add(marks);
    }

    pub fn take(&self) -> Marks {
        std::mem::take(&mut self.marks.lock())
    }

    fn note(&self, input: Input, digest: impl FnOnce() -> Digest) {
        if !self.is_paused.load(Ordering::Relaxed) {
            self.marks.lock().inputs.entry(input).or_insert_with(digest);
        }
    }
}

impl Input {
    /// Reads it again, so that it is noted. Some can be had only by rendering the task.
    pub fn read(&self, footprint: &Footprint, watched: &dyn Scope) {
        let hosts = || match watched.get("hostvars") {
            Some(Binding::Scopes(hosts)) => Some(hosts),
            _ => None,
        };
        match self {
            Self::Variable(name) => _ = watched.get(name),
            Self::HostVariable { host, name } => {
                _ = hosts().and_then(|hosts| hosts.scope(host)?.get(name));
                // The host may be gone.
                footprint.note(self.clone(), Digest::default);
            }
            Self::Hosts => _ = hosts().map(|hosts| hosts.names()),
            Self::File(path) => footprint.note_file(Path::new(path)),
            Self::HostVariables | Self::Found(_) | Self::Lookup(..) | Self::Account => {}
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "the variable `{name}`"),
            Self::HostVariable { host, name } => write!(f, "the variable `{name}` of {host}"),
            Self::HostVariables => f.write_str("a variable of another host"),
            Self::Hosts => f.write_str("the list of hosts"),
            Self::File(path) | Self::Found(path) => write!(f, "`{path}`"),
            Self::Lookup(name, _) => write!(f, "what the lookup `{name}` gives"),
            Self::Account => f.write_str("the account to become"),
        }
    }
}

struct Watched {
    footprint: Arc<Footprint>,
    below: Arc<dyn Scope>,
    /// Within `hostvars`.
    host: Option<String>,
}

impl Scope for Watched {
    fn get(&self, name: &str) -> Option<Binding> {
        let node = match self.below.get(name) {
            Some(Binding::Scopes(below)) => {
                return Some(Binding::Scopes(Arc::new(WatchedHosts(
                    self.footprint.clone(),
                    below,
                ))));
            }
            Some(Binding::Node(node)) => Some(node),
            None => None,
        };
        if !self.footprint.is_paused.load(Ordering::Relaxed) {
            let input = match self.host.clone() {
                Some(host) => Input::HostVariable { host, name: name.into() },
                None => Input::Variable(name.into()),
            };
            let digests = &self.footprint.digests;
            let digest = || node.as_ref().map_or(0, |node| digests.of_value(&node.unrendered()));
            self.footprint.note(input, digest);
        }
        node.map(Binding::Node)
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.below.names()
    }
}

struct WatchedHosts(Arc<Footprint>, Arc<dyn Scopes>);

impl Scopes for WatchedHosts {
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>> {
        let (footprint, below) = (self.0.clone(), self.1.scope(name)?);
        Some(Arc::new(Watched { footprint, below, host: Some(name.into()) }))
    }

    fn names(&self) -> Vec<Arc<str>> {
        let names = self.1.names();
        self.0.note(Input::Hosts, || digest::of_text(&names.join("\n")));
        names
    }
}

/// JSON has only strings for keys.
mod pairs {
    use serde::{Deserializer, Serializer};

    use super::{BTreeMap, Deserialize, Digest, Input};

    type Inputs = BTreeMap<Input, Digest>;

    pub fn serialize<S: Serializer>(inputs: &Inputs, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(inputs)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Inputs, D::Error> {
        Vec::<(Input, Digest)>::deserialize(from).map(Inputs::from_iter)
    }
}
