//! What finished tasks have found out about a host, where they would find something else now.
//!
//! That may be the run's own doing, and then an unbroken run has the old answer, or somebody else's,
//! and then it has the new one. Nothing tells which. So a task may go on only if both come to the same.

use std::collections::HashMap;
use std::sync::Arc;

use converge_contract::Update;
use converge_lang::scope::{Binding, Scope, Scopes};
use converge_lang::{Map, Node, Value};
use converge_project::HostName;
use parking_lot::Mutex;

use super::digest::{self, Digest};
use crate::task::Finished;

/// The keys of results and facts that differ on a host that is left alone.
const FLEETING: [&str; 20] = [
    "ansible_date_time",
    "ansible_env",
    "ansible_loadavg",
    "ansible_memfree_mb",
    "ansible_memory_mb",
    "ansible_swapfree_mb",
    "ansible_uptime_seconds",
    "attempts",
    "block_available",
    "block_used",
    "date",
    "delta",
    "elapsed",
    "end",
    "inode_available",
    "inode_used",
    "invocation",
    "size_available",
    "start",
    "warnings",
];

/// A variable that a task has set. Without a host it may be that of any, as under `run_once`.
pub(super) type Key = (Option<HostName>, String);

#[derive(Clone)]
pub(super) struct Reading {
    /// Once the variable has another value, it has been set anew.
    then: Digest,
    now: Value,
    is_fact: bool,
    cause: Cause,
}

/// The task that a reading comes from.
#[derive(Clone, PartialEq)]
pub(crate) struct Cause {
    pub(super) text: Arc<str>,
    /// Otherwise it has not been asked again, and nothing stands in for its answer.
    pub(super) is_sure: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Readings(HashMap<Key, Reading>);

/// A host's variables as they would be with the new answers.
pub(crate) struct Refreshed {
    readings: Arc<Readings>,
    below: Arc<dyn Scope>,
    host: HostName,
    /// Of those that have been read.
    causes: Arc<Mutex<Vec<Cause>>>,
}

/// The variables that a result sets, each with whether it is a fact.
pub(super) fn set_by(finished: &Finished, host: Option<&HostName>) -> HashMap<Key, (Value, bool)> {
    let mut all = HashMap::new();
    let mut add = |host: Option<&HostName>, values: &Map, is_fact| {
        for (name, value) in values {
            all.insert((host.cloned(), name.to_string()), (value.clone(), is_fact));
        }
    };
    add(host, &finished.registered.unrendered(), false);
    for (delegate, update) in &finished.updates {
        if let Update::Facts(facts) = update {
            add(delegate.as_ref().or(host), facts, true);
        }
    }
    all
}

pub(super) fn is_alike(name: &str, then: &Value, now: &Value) -> bool {
    FLEETING.contains(&name) && name.starts_with("ansible_") || steady(then) == steady(now)
}

fn steady(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(steady).collect(),
        Value::Map(map) => {
            let kept = map.iter().filter(|(key, _)| !FLEETING.contains(&&*key.to_string()));
            kept.map(|(key, member)| (key.clone(), steady(member))).collect::<Map>().into()
        }
        _ => value.clone(),
    }
}

impl Readings {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, key: Key, [then, now]: [&Value; 2], is_fact: bool, cause: &Cause) {
        let (then, now) = (digest::of_value(then), now.clone());
        self.0.insert(key, Reading { then, now, is_fact, cause: cause.clone() });
    }

    pub(super) fn forget(&mut self, causes: &[Cause]) {
        self.0.retain(|_, reading| !causes.contains(&reading.cause));
    }

    pub(super) fn forget_facts(&mut self, host: &HostName) {
        self.0.retain(|(of, _), reading| !reading.is_fact || of.as_ref() != Some(host));
    }
}

impl Refreshed {
    pub fn new(readings: Arc<Readings>, below: Arc<dyn Scope>, host: &HostName) -> Arc<Self> {
        Arc::new(Self { readings, below, host: host.clone(), causes: Arc::default() })
    }

    pub fn causes(&self) -> Vec<Cause> {
        self.causes.lock().clone()
    }

    fn over(&self, below: Arc<dyn Scope>, host: HostName) -> Self {
        Self { readings: self.readings.clone(), below, host, causes: self.causes.clone() }
    }

    fn fresh(&self, name: &str, value: impl Fn() -> Value) -> Option<Value> {
        let keys = [Some(self.host.clone()), None].map(|host| (host, name.to_owned()));
        let mut readings = keys.iter().filter_map(|key| self.readings.0.get(key));
        let reading = readings.find(|reading| reading.then == digest::of_value(&value()))?;
        self.causes.lock().push(reading.cause.clone());
        Some(reading.now.clone())
    }

    /// There, facts lack their prefix.
    fn fresh_facts(&self, facts: &Value) -> Option<Value> {
        let refresh = |(name, value): (&Value, &Value)| {
            let names = [format!("ansible_{name}"), name.to_string()];
            let fresh = names.iter().find_map(|name| self.fresh(name, || value.clone()));
            (name.clone(), fresh.unwrap_or_else(|| value.clone()))
        };
        Some(facts.as_map()?.iter().map(refresh).collect::<Map>().into())
    }
}

impl Scope for Refreshed {
    fn get(&self, name: &str) -> Option<Binding> {
        Some(match self.below.get(name)? {
            Binding::Scopes(hosts) => {
                let like = self.over(self.below.clone(), self.host.clone());
                Binding::Scopes(Arc::new(RefreshedHosts(like, hosts)))
            }
            Binding::Node(node) => {
                let fresh = match name {
                    "ansible_facts" => self.fresh_facts(&node.unrendered()),
                    _ => self.fresh(name, || node.unrendered()),
                };
                Binding::Node(fresh.map_or(node, Node::data))
            }
        })
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.below.names()
    }
}

struct RefreshedHosts(Refreshed, Arc<dyn Scopes>);

impl Scopes for RefreshedHosts {
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>> {
        Some(Arc::new(self.0.over(self.1.scope(name)?, name.into())))
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.1.names()
    }
}
