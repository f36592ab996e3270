//! Ansible's variable precedence, as a stack of shared layers that is searched and never merged.

mod lookups;
mod magic;
mod memory;
mod play;
mod pretence;

use std::path::Path;
use std::sync::Arc;

use converge_lang::scope::{Binding, Scope, Scopes};
use converge_lang::{Node, NodeMap, Result, map, secrets};
use converge_project::HostName;
use converge_project::inventory::short_name;
use converge_project::playbook::Frame;
use converge_project::settings::HashBehaviour;
use indexmap::IndexSet;
pub use magic::ANSIBLE_VERSION;
pub(crate) use memory::Memory;
pub(crate) use play::{PlayVariables, TaskVariables};
pub(crate) use pretence::Question;

use crate::Runner;

/// The variables of one host, one task, or one task on one host.
struct Variables {
    runner: Arc<Runner>,
    /// Lowest precedence first.
    layers: Vec<Arc<NodeMap>>,
    playbook_dir: Arc<Path>,
    host: Option<HostName>,
    /// `None` within `hostvars`.
    place: Option<(Arc<PlayVariables>, Arc<Frame>)>,
}

impl Variables {
    /// What `hostvars` holds for a host: nothing of the play.
    fn of_host(runner: &Arc<Runner>, host: HostName, playbook_dir: &Arc<Path>) -> Result<Self> {
        let remembered = runner.memory.layers(&host);
        let mut layers = vec![runner.project.base_vars.clone()];
        layers.extend(inventory_layers(runner, &host, playbook_dir)?);
        layers.extend([remembered.facts, remembered.included, remembered.set]);
        layers.push(runner.project.extra_vars.clone());
        let (runner, playbook_dir) = (runner.clone(), playbook_dir.clone());
        Ok(Self { runner, layers, playbook_dir, host: Some(host), place: None })
    }

    fn written(&self, name: &str) -> Option<Node> {
        let mut found = self.layers.iter().filter_map(|layer| NodeMap::get(layer, name));
        match self.runner.project.settings.hash_behaviour {
            HashBehaviour::Replace => found.next_back().cloned(),
            HashBehaviour::Merge => found.cloned().reduce(|low, high| low.merged_with(&high)),
        }
    }
}

/// The host's variables from the inventory, and over them its name and groups.
fn inventory_layers(
    runner: &Runner,
    host: &HostName,
    playbook_dir: &Path,
) -> Result<Vec<Arc<NodeMap>>> {
    let inventory = runner.inventory.read();
    let mut layers = inventory.layers(host, &[playbook_dir.to_owned()])?;
    layers.push(Arc::new(NodeMap::from_data(&map! {
        "inventory_hostname" => host.clone(),
        "inventory_hostname_short" => short_name(host),
        "group_names" => inventory.group_names(host),
    })));
    Ok(layers)
}

impl Scope for Variables {
    fn get(&self, name: &str) -> Option<Binding> {
        if name == "hostvars" && self.place.is_some() {
            let (runner, playbook_dir) = (self.runner.clone(), self.playbook_dir.clone());
            return Some(Binding::Scopes(Arc::new(HostVars { runner, playbook_dir })));
        }
        let node = magic::fixed(self, name).or_else(|| self.written(name));
        if let Some(password) = node.as_ref().filter(|_| secrets::is_password_name(name)) {
            secrets::hide_value(&password.unrendered());
        }
        node.or_else(|| magic::fallback(self, name)).map(Binding::Node)
    }

    fn names(&self) -> Vec<Arc<str>> {
        let mut names: IndexSet<_> = self.layers.iter().flat_map(|layer| layer.names()).collect();
        let special = magic::names().chain(["hostvars"]).filter(|name| self.get(name).is_some());
        names.extend(special.map(Arc::from));
        names.into_iter().collect()
    }
}

struct HostVars {
    runner: Arc<Runner>,
    playbook_dir: Arc<Path>,
}

impl Scopes for HostVars {
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>> {
        let host = self.runner.inventory.read().resolve(name)?;
        match Variables::of_host(&self.runner, host, &self.playbook_dir) {
            Ok(variables) => Some(Arc::new(variables)),
            Err(error) => {
                self.runner.project.warnings().warn(error);
                None
            }
        }
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.runner.inventory.read().host_names().cloned().collect()
    }
}
