//! One host as Salt sees it: an id, grains and a pillar.

mod grains;
pub mod network;
mod options;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_contract::Failure;
use converge_host::read::{Probe, Query};
use converge_host::{Command, Output};
use converge_lang::{Diagnostic, Map, Result, Value};
use converge_run::{Direct, Manner, UpcomingReads};

use parking_lot::Mutex;

pub(crate) use self::grains::{VERSION, parse_written};

use crate::matching::Candidate;
use crate::python::Session;
use crate::{Fleet, Salt};

/// What the controller knows of a host beforehand.
#[derive(Clone, Default)]
pub struct Identity {
    /// From a roster.
    pub grains: Map,
    pub mine_functions: Map,
}

#[derive(Clone)]
pub(crate) struct Minion {
    pub salt: Arc<Salt>,
    pub host: Arc<Direct>,
    pub id: String,
    pub grains: Value,
    pub pillar: Value,
    /// `test=True`.
    pub is_test: bool,
    /// `None` for a host that is only asked to fill the mine.
    pub fleet: Option<Arc<Fleet>>,
    pub python: Arc<Session>,
    /// Whether the request is from code on another machine, which must learn none of the controller's secrets.
    pub is_untrusted: bool,
    /// The grains, once a state or function has changed them.
    changed_grains: Arc<Mutex<Option<Value>>>,
    pub notes: Arc<crate::states::Notes>,
    is_unreachable: Arc<AtomicBool>,
}

impl Minion {
    pub fn new(salt: Arc<Salt>, host: Arc<Direct>) -> Self {
        let (id, empty) = (host.host().to_string(), Value::from(Map::new()));
        Self {
            salt,
            host,
            id,
            grains: empty.clone(),
            pillar: empty,
            is_test: false,
            fleet: None,
            python: Arc::default(),
            is_untrusted: false,
            changed_grains: Arc::default(),
            is_unreachable: Arc::default(),
            notes: Arc::default(),
        }
    }

    /// A copy with the grains as they are by now.
    pub fn current(&self) -> Self {
        Self {
            grains: self.changed_grains.lock().clone().unwrap_or(self.grains.clone()),
            ..self.clone()
        }
    }

    pub fn change_grains(&self, grains: Map) {
        *self.changed_grains.lock() = Some(grains.into());
    }

    /// As the tree's own Python on the host gets to see it.
    pub fn for_host_code(&self) -> Self {
        Self { is_untrusted: !self.salt.settings.is_local, ..self.current() }
    }

    pub fn with_pillar(self, pillar: Value) -> Self {
        Self { pillar, ..self }
    }

    pub fn matches(&self, matcher: &str, expression: &str) -> Result<bool> {
        self.matches_with(matcher, expression, ":")
    }

    /// `delimiter` stands between the keys of a grain or of the pillar.
    pub fn matches_with(&self, matcher: &str, expression: &str, delimiter: &str) -> Result<bool> {
        let nodegroups = self.salt.settings.values.get("nodegroups").unwrap_or(&Value::Null);
        Candidate { id: &self.id, grains: &self.grains, pillar: &self.pillar, nodegroups }
            .term(matcher, expression, delimiter, 0)
    }

    pub fn read<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        self.host.read(query, UpcomingReads::default()).map_err(|error| self.explain(&error.into()))
    }

    pub fn ask(&self, command: Command, manner: &Manner) -> Result<Output> {
        self.host.ask(command, manner, Default::default()).map_err(|failure| self.explain(&failure))
    }

    pub fn explain(&self, failure: &Failure) -> Diagnostic {
        self.is_unreachable.fetch_or(failure.unreachable, Ordering::Relaxed);
        failure.diagnostic.clone().unwrap_or_else(|| Diagnostic::invalid(&failure.message))
    }

    pub fn is_unreachable(&self) -> bool {
        self.is_unreachable.load(Ordering::Relaxed)
    }
}

/// A script that only reads, and may call the programs in the sbin folders.
pub(crate) fn probe(source: &'static str) -> Probe {
    const SEARCH: &str = r#"PATH=$PATH:/usr/sbin:/sbin; source=$1; shift; eval "$source""#;
    Probe(Command::script(SEARCH).arg(source))
}
