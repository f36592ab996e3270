//! What the run has learnt about each host: facts, included variables, and results.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use converge_lang::{Map, Node, NodeMap, Result, Value, secrets};
use converge_project::playbook::Project;
use converge_project::settings::HashBehaviour;
use converge_project::{FactCache, HostName};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

/// A fact never becomes one of these variables, or a host could redirect its own tasks.
const CONNECTION_PREFIXES: [&str; 21] = [
    "ssh_",
    "become",
    "sudo_",
    "su_",
    "doas_",
    "docker_",
    "host",
    "port",
    "user",
    "password",
    "connection",
    "private_key",
    "shell_",
    "remote_",
    "async_dir",
    "timeout",
    "command_timeout",
    "network_os",
    "package_use",
    "hashi_vault_",
    "no_target_syslog",
];
const HARMLESS_PREFIXES: [&str; 4] = ["hostname", "hostnqn", "user_", "userspace_"];

/// The facts that say that a host's facts have been gathered.
const GATHERED: [&str; 2] = ["module_setup", "_ansible_facts_gathered"];

pub(crate) struct Memory {
    hosts: Mutex<HashMap<HostName, Remembered>>,
    cache: Option<FactCache>,
    /// What the cache had for each host when the run began.
    found: Mutex<HashMap<HostName, Map>>,
    injects_facts: bool,
    merges: bool,
}

#[derive(Default)]
struct Remembered {
    /// Under the names that modules return.
    facts: Map,
    /// The facts that last for this run only.
    uncached: HashSet<Value>,
    layers: HostLayers,
}

impl Remembered {
    fn cached_facts(&self) -> Map {
        let mut facts = self.facts.clone();
        facts.retain(|name, _| !self.uncached.contains(name));
        // Or the next run would take what is left for all of them.
        if self.uncached.iter().any(|name| name.to_string().starts_with("ansible_")) {
            facts.retain(|name, _| !name.as_str().is_some_and(|name| GATHERED.contains(&name)));
        }
        facts
    }
}

#[derive(Clone, Default)]
pub(crate) struct HostLayers {
    /// `ansible_facts`, and each fact under its own name.
    pub facts: Arc<NodeMap>,
    pub included: Arc<NodeMap>,
    /// From `set_fact` and `register`.
    pub set: Arc<NodeMap>,
}

impl Memory {
    pub fn new(project: &Project, flush_cache: bool) -> Result<Self> {
        Ok(Self {
            hosts: Mutex::default(),
            cache: FactCache::new(&project.settings, project.warnings(), flush_cache)?,
            found: Mutex::default(),
            injects_facts: project.settings.inject_facts_as_vars,
            merges: project.settings.hash_behaviour == HashBehaviour::Merge,
        })
    }

    pub fn layers(&self, host: &HostName) -> HostLayers {
        self.of(host).layers.clone()
    }

    /// With facts that are not the host's yet, and may never be.
    pub fn layers_with(&self, host: &HostName, more: &Map) -> HostLayers {
        let remembered = self.of(host);
        let mut facts = remembered.facts.clone();
        facts.extend(more.clone());
        HostLayers { facts: self.fact_layer(&facts), ..remembered.layers.clone() }
    }

    pub fn has_gathered(&self, host: &HostName) -> bool {
        let remembered = self.of(host);
        GATHERED.iter().any(|flag| remembered.facts.flag(flag))
    }

    /// From `set_fact`. What is secret stays out of the cache.
    pub fn add_cacheable(&self, host: &HostName, values: &Map, is_hidden: bool) {
        let is_secret = |value| is_hidden || secrets::is_in_value(value);
        let (secret, plain): (Vec<_>, Vec<_>) =
            values.iter().partition(|(_, value)| is_secret(value));
        if let Some(cache) = &self.cache {
            for (name, _) in &secret {
                cache.warn_of_secret(name);
            }
        }
        for (facts, is_cached) in [(secret, false), (plain, true)] {
            if !facts.is_empty() {
                let facts = facts.into_iter().map(|(name, value)| (name.clone(), value.clone()));
                self.add_facts(host, facts.collect(), is_cached);
            }
        }
    }

    pub fn add_facts(&self, host: &HostName, facts: Map, is_cached: bool) {
        let mut remembered = self.of(host);
        if is_cached {
            remembered.uncached.retain(|name| facts.get(name).is_none());
        } else {
            remembered.uncached.extend(facts.keys().cloned());
        }
        remembered.facts.extend(facts);
        remembered.layers.facts = self.fact_layer(&remembered.facts);
        if let Some(cache) = &self.cache {
            let facts = remembered.cached_facts();
            drop(remembered);
            cache.write(host, &facts.into());
        }
    }

    pub fn forget(&self) {
        self.rewind();
        self.found.lock().clear();
    }

    /// Goes back to the start of the run, whatever that has put into the cache since.
    pub fn rewind(&self) {
        self.hosts.lock().clear();
    }

    /// The cached facts that the host began with. `None` without a cache.
    pub fn found(&self, host: &HostName) -> Option<Map> {
        let (cache, mut found) = (self.cache.as_ref()?, self.found.lock());
        Some(
            found
                .entry(host.clone())
                .or_insert_with(|| cache.read(host).unwrap_or_default())
                .clone(),
        )
    }

    /// Makes the host begin with the facts that it had in the run that this one continues.
    pub fn begin_with(&self, host: HostName, facts: Map) {
        self.hosts.lock().remove(&host);
        self.found.lock().insert(host, facts);
    }

    pub fn clear_facts(&self, host: &HostName) {
        if let Some(cache) = &self.cache {
            cache.remove(host);
        }
        let mut remembered = self.of(host);
        remembered.facts.clear();
        remembered.layers.facts = self.fact_layer(&Map::new());
    }

    pub fn set(&self, host: &HostName, values: &NodeMap) {
        Arc::make_mut(&mut self.of(host).layers.set).update(values);
    }

    pub fn include(&self, host: &HostName, nodes: &NodeMap, merge: Option<bool>) {
        let lay = if merge.unwrap_or(self.merges) { NodeMap::merge } else { NodeMap::update };
        lay(Arc::make_mut(&mut self.of(host).layers.included), nodes);
    }

    fn of(&self, host: &HostName) -> MappedMutexGuard<'_, Remembered> {
        MutexGuard::map(self.hosts.lock(), |hosts| {
            hosts.entry(host.clone()).or_insert_with(|| {
                let facts = self.found(host).unwrap_or_default();
                let layers = HostLayers { facts: self.fact_layer(&facts), ..HostLayers::default() };
                Remembered { facts, layers, uncached: HashSet::new() }
            })
        })
    }

    /// The one place where facts become variables.
    fn fact_layer(&self, facts: &Map) -> Arc<NodeMap> {
        let (mut layer, mut namespace) = (NodeMap::new(), Map::new());
        for (name, value) in facts.iter().filter_map(|(name, value)| Some((name.as_str()?, value)))
        {
            let short = name.strip_prefix("ansible_").filter(|short| *short != "local");
            namespace.set(short.unwrap_or(name), value.clone());
            if name == "ansible_local"
                || (self.injects_facts && !short.is_some_and(steers_connection))
            {
                layer.set(name, Node::data(value.clone()));
            }
        }
        layer.set("ansible_facts", Node::data(Value::from(namespace)));
        Arc::new(layer)
    }
}

fn steers_connection(name: &str) -> bool {
    let starts_with_any =
        |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let is_host_key = name.starts_with("ssh_host_key_") && name.contains("_public");
    let is_harmless = is_host_key || starts_with_any(&HARMLESS_PREFIXES);
    name.ends_with("_interpreter") || (starts_with_any(&CONNECTION_PREFIXES) && !is_harmless)
}
