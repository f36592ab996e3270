//! The hosts, their groups and their variables.

mod address;
mod constructed;
mod formats;
mod graph;
mod listing;
mod pattern;
mod plugins;
mod provisioned;
mod sources;
#[cfg(test)]
mod tests;
mod variables;
mod vars_plugins;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use address::short_name;
use converge_lang::template::Engine;
use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, Value};
use graph::{ALL, Graph, GroupId, Host};
pub use listing::{Listing, to_yaml};
pub use pattern::Selection;
pub(crate) use sources::is_script;

use crate::settings::{GroupNames, HashBehaviour};
use crate::{Files, Settings};

pub type HostName = Arc<str>;

/// The names that mean the controller even when no source lists them.
pub const LOCALHOST: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

#[derive(Clone)]
pub struct Inventory {
    graph: Graph,
    sources: Vec<String>,
    /// The folders whose `group_vars` and `host_vars` belong to the sources.
    folders: Vec<PathBuf>,
    vars_folders: variables::VarsFolders,
    vars_plugin_answers: vars_plugins::Answers,
    groups: OnceLock<Value>,
    /// What tasks added, which outlives [`Inventory::reload`].
    additions: Vec<Addition>,
    extra_vars: Arc<NodeMap>,
    files: Files,
    settings: Arc<Settings>,
}

#[derive(Clone)]
enum Addition {
    Host { name: String, groups: Vec<String>, vars: NodeMap },
    Member { host: String, group: String, parents: Vec<String> },
}

impl Inventory {
    /// Reads files, folders, scripts and lists such as `a,b`. With none there is only localhost.
    pub fn load(
        sources: &[String],
        files: &Files,
        engine: &Arc<Engine>,
        settings: &Settings,
        extra_vars: &Arc<NodeMap>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut inventory =
            Self::empty(&files.clone().with_settings(settings), Arc::new(settings.clone()));
        inventory.sources = sources.iter().map(|source| sources::resolve(source)).collect();
        inventory.extra_vars = extra_vars.clone();
        inventory.read_sources(engine)?;
        Ok(inventory)
    }

    /// The hosts and groups in a value of `groups`, to match patterns against.
    pub(crate) fn from_groups(groups: &Value, files: &Files, settings: Arc<Settings>) -> Self {
        let mut inventory = Self::empty(files, settings);
        for (name, hosts) in groups.as_map().into_iter().flatten() {
            let group = inventory.graph.group(&name.to_string());
            for host in hosts.as_list().unwrap_or_default() {
                let host = inventory.graph.host(&host.to_string(), Host::default);
                inventory.graph.join(host, group);
            }
        }
        inventory
    }

    fn empty(files: &Files, settings: Arc<Settings>) -> Self {
        Self {
            graph: Graph::new(settings.hash_behaviour == HashBehaviour::Merge),
            sources: Vec::new(),
            folders: Vec::new(),
            vars_folders: Arc::default(),
            vars_plugin_answers: Arc::default(),
            groups: OnceLock::new(),
            additions: Vec::new(),
            extra_vars: Arc::default(),
            files: files.clone(),
            settings,
        }
    }

    /// For `meta: refresh_inventory`: the sources read again, with what tasks have added.
    pub fn reload(&self, engine: &Arc<Engine>) -> Result<Self, Vec<Diagnostic>> {
        let mut fresh =
            Self::load(&self.sources, &self.files, engine, &self.settings, &self.extra_vars)?;
        for addition in &self.additions {
            match addition {
                Addition::Host { name, groups, vars } => fresh.add_host(name, groups, vars)?,
                Addition::Member { host, .. } if fresh.resolve(host).is_none() => continue,
                Addition::Member { host, group, parents } => {
                    fresh.group_by(host, group, parents)?
                }
            };
        }
        Ok(fresh)
    }

    /// The value of `ansible_inventory_sources`.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Every host but the implicit localhost, in the order they were first named.
    pub fn host_names(&self) -> impl Iterator<Item = &HostName> {
        self.graph.hosts.iter().filter(|(_, host)| !host.is_implicit).map(|(name, _)| name)
    }

    pub fn all_group_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.graph.groups.keys()
    }

    /// The host that a name stands for, as in `delegate_to` and `hostvars`. Localhost always is one.
    pub fn resolve(&self, name: &str) -> Option<HostName> {
        let listed = self.graph.hosts.get_key_value(name).map(|(name, _)| name.clone());
        listed.or_else(|| self.localhost(name))
    }

    /// Whether this is a localhost that no source lists.
    pub fn is_implicit(&self, name: &str) -> bool {
        self.graph.hosts.get(name).map_or(LOCALHOST.contains(&name), |host| host.is_implicit)
    }

    /// One name of localhost also stands for a listed host of another.
    fn localhost(&self, name: &str) -> Option<HostName> {
        let listed = LOCALHOST.iter().filter_map(|name| self.graph.hosts.get_index_of(*name));
        let listed = || listed.min().map(|host| self.graph.host_name(host).clone());
        LOCALHOST.contains(&name).then(|| listed().unwrap_or_else(|| name.into()))
    }

    /// The value of `groups`.
    pub fn groups(&self) -> Value {
        let graph = &self.graph;
        let members = |group| -> Value {
            graph.members(group).into_iter().map(|host| graph.host_name(host).clone()).collect()
        };
        let entries = graph.groups.keys().enumerate().map(|(id, name)| (name.clone(), members(id)));
        self.groups.get_or_init(|| entries.collect::<Map>().into()).clone()
    }

    /// The value of `group_names`: sorted, and without `all`.
    pub fn group_names(&self, host: &str) -> Vec<Arc<str>> {
        let groups = self.graph.hosts.get_index_of(host).map(|host| self.graph.groups_of(host));
        let names = groups.into_iter().flatten().map(|id| self.graph.group_name(id).clone());
        let mut names: Vec<_> = names.collect();
        names.sort_unstable();
        names
    }

    /// The `add_host` task, whose `name` may end in a port. Returns whether anything changed.
    pub fn add_host(&mut self, name: &str, groups: &[String], vars: &NodeMap) -> Result<bool> {
        let (bare_name, port) = address::split_port(name);
        if bare_name.is_empty() {
            return Err(Diagnostic::invalid("a host's name cannot be empty"));
        }
        self.groups.take();
        let mut changed = self.graph.hosts.get(bare_name).is_none_or(|host| host.is_implicit);
        let origin = || Host { origin: sources::origin(None, None), ..Host::default() };
        let host = self.graph.host(bare_name, origin);
        if changed {
            self.graph.hosts[host].is_implicit = false;
            self.graph.join(host, ALL);
        }
        let mut new_vars = vars.clone();
        if let Some(port) = port {
            new_vars.set("ansible_ssh_port", Node::data(port));
        }
        let before = self.graph.hosts[host].vars.unrendered();
        self.graph.set_host_vars(host, &Arc::new(new_vars));
        changed |= before != self.graph.hosts[host].vars.unrendered();
        for group in groups {
            let group = self.group(group)?;
            self.graph.settle_group(group)?;
            changed |= self.graph.join(host, group);
        }
        self.graph.settle_host(host);
        let (name, groups, vars) = (name.into(), groups.into(), vars.clone());
        self.additions.push(Addition::Host { name, groups, vars });
        Ok(changed)
    }

    /// The `group_by` task. Returns whether anything changed.
    pub fn group_by(&mut self, host: &str, group: &str, parents: &[String]) -> Result<bool> {
        let name = self.resolve(host).ok_or_else(|| self.no_match(host))?;
        self.groups.take();
        let id = self.group(group)?;
        let member = self.graph.host(&name, || Host { is_implicit: true, ..Host::default() });
        let mut changed = self.graph.join(member, id);
        for parent in parents {
            let parent = self.group(parent)?;
            changed |= self.graph.adopt(parent, id)?;
            self.graph.settle_group(parent)?;
        }
        self.graph.settle_group(id)?;
        let (host, group, parents) = (host.into(), group.into(), parents.into());
        self.additions.push(Addition::Member { host, group, parents });
        Ok(changed)
    }

    /// The group that a written name stands for, made if it is new.
    fn group(&mut self, written: &str) -> Result<GroupId> {
        if written.is_empty() {
            return Err(Diagnostic::invalid("a group's name cannot be empty"));
        }
        let rule = self.settings.force_valid_group_names;
        let mends = matches!(rule, GroupNames::Always | GroupNames::Silently);
        let name = if mends { Cow::Owned(identifier(written)) } else { Cow::Borrowed(written) };
        if name != written && rule == GroupNames::Always {
            let message = format!("the group `{written}` is renamed to `{name}`");
            self.files.warnings().warn(Diagnostic::invalid(message));
        }
        Ok(self.graph.group(&name))
    }
}

/// The name with `_` for each character that an identifier cannot have there.
fn identifier(name: &str) -> String {
    let fits = |at, c: char| if at == 0 { c.is_alphabetic() } else { c.is_alphanumeric() };
    name.char_indices().map(|(at, c)| if fits(at, c) { c } else { '_' }).collect()
}
