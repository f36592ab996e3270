//! A host's variables: those of the inventory, and those in `group_vars` and `host_vars`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use converge_lang::{Node, NodeMap, Result};
use parking_lot::RwLock;

use super::Inventory;
use super::graph::{ALL, lay};
use super::vars_plugins::{FOLDERS_PLUGIN, SOPS_PLUGIN};
use crate::files::vars::{self, EXTENSIONS};
use crate::paths;
use crate::settings::HashBehaviour;

pub(super) type Layers = Vec<Arc<NodeMap>>;

const SOPS_EXTENSIONS: [&str; 3] = [".sops.yml", ".sops.yaml", ".sops.json"];

/// The listings of `group_vars` and `host_vars`, by the folder that they are in.
pub(super) type VarsFolders = Arc<RwLock<HashMap<PathBuf, Arc<[Listing; 2]>>>>;

/// For each host or group, its entries in one folder, and their variables once they are read.
pub(super) type Listing = HashMap<String, (Vec<PathBuf>, OnceLock<Result<Layers>>)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Group,
    Host,
}

static IMPLICIT_LOCALHOST: LazyLock<Arc<NodeMap>> = LazyLock::new(|| {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut pythons = std::env::split_paths(&folders).map(|folder| folder.join("python3"));
    let python = pythons.find(|path| paths::is_executable(path)).unwrap_or("python3".into());
    let mut vars = NodeMap::new();
    vars.set("ansible_connection", Node::data("local"));
    vars.set("ansible_python_interpreter", Node::data(&*python.to_string_lossy()));
    Arc::new(vars)
});

impl Inventory {
    /// The host's variables, from the lowest precedence to the highest. No layer is empty.
    pub fn layers(&self, host: &str, playbook_dirs: &[PathBuf]) -> Result<Vec<Arc<NodeMap>>> {
        self.layers_from(host, self.folders.iter().chain(playbook_dirs))
    }

    /// As [`Inventory::layers`], with the `group_vars` and `host_vars` of just these folders.
    pub(super) fn layers_from<'a>(
        &self,
        name: &str,
        folders: impl Iterator<Item = &'a PathBuf> + Clone,
    ) -> Result<Layers> {
        let host = self.graph.hosts.get_full(name);
        let groups = host.map(|(id, ..)| self.graph.groups_of(id)).unwrap_or_default();
        let all: &[_] =
            if host.is_none_or(|(id, ..)| self.graph.is_under_all(id)) { &[ALL] } else { &[] };
        let inline = all.iter().chain(&groups).map(|id| self.graph.groups[*id].vars.clone());
        let mut layers: Layers = inline.collect();
        for ids in [all, &groups] {
            let names: Vec<&str> = ids.iter().map(|id| &**self.graph.group_name(*id)).collect();
            layers.extend(self.in_folders(Owner::Group, &names, folders.clone())?);
        }
        layers.extend(self.is_implicit(name).then(|| IMPLICIT_LOCALHOST.clone()));
        layers.extend(host.into_iter().flat_map(|(.., h)| [h.origin.clone(), h.vars.clone()]));
        layers.extend(self.in_folders(Owner::Host, &[name], folders)?);
        layers.retain(|layer| !layer.is_empty());
        Ok(layers)
    }

    /// The layers as one mapping.
    pub(super) fn flatten(&self, layers: &[Arc<NodeMap>]) -> Arc<NodeMap> {
        let merges = self.settings.hash_behaviour == HashBehaviour::Merge;
        let mut vars = Arc::default();
        for layer in layers {
            lay(&mut vars, layer, merges);
        }
        vars
    }

    pub(super) fn in_folders<'a>(
        &self,
        owner: Owner,
        names: &[&str],
        folders: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Layers> {
        let (mut layers, (below, above)) = (Vec::new(), self.python_vars_plugins());
        for folder in folders {
            layers.extend(self.ask_vars_plugins(&below, folder, owner, names)?);
            let listings = self.listings(folder)?;
            for (entries, loaded) in names.iter().filter_map(|n| listings[owner as usize].get(*n)) {
                let loaded = loaded.get_or_init(|| self.read_entries(entries));
                layers.extend_from_slice(loaded.as_ref().map_err(Clone::clone)?);
            }
            layers.extend(self.ask_vars_plugins(&above, folder, owner, names)?);
        }
        Ok(layers)
    }

    fn listings(&self, folder: &Path) -> Result<Arc<[Listing; 2]>> {
        if let Some(listings) = self.vars_folders.read().get(folder) {
            return Ok(listings.clone());
        }
        let listings = [list(&folder.join("group_vars"))?, list(&folder.join("host_vars"))?];
        Ok(self.vars_folders.write().entry(folder.into()).or_insert(listings.into()).clone())
    }

    /// Each vars plugin reads the first entry that it knows, in the order of the settings.
    fn read_entries(&self, entries: &[PathBuf]) -> Result<Layers> {
        let is_sops = |path: &PathBuf| {
            SOPS_EXTENSIONS.iter().any(|end| path.to_string_lossy().ends_with(end))
        };
        let mut paths = Vec::new();
        for plugin in &self.settings.vars_plugins_enabled {
            let wants_sops = plugin == SOPS_PLUGIN;
            if !wants_sops && !plugin.ends_with(FOLDERS_PLUGIN) {
                continue;
            }
            for entry in entries.iter().filter(|e| e.is_dir() || is_sops(e) == wants_sops) {
                let files = vars::files_at(entry.clone())?;
                paths.extend(files.into_iter().filter(|file| !wants_sops || is_sops(file)));
                if !wants_sops {
                    break;
                }
            }
        }
        paths.iter().map(|path| self.files.vars(path)).collect()
    }
}

fn list(folder: &Path) -> Result<Listing> {
    let names = if folder.is_dir() { vars::names_in(folder)? } else { Vec::new() };
    let mut listing = Listing::new();
    for ending in [""].into_iter().chain(EXTENSIONS).chain(SOPS_EXTENSIONS) {
        for name in &names {
            if let Some(owner) = name.strip_suffix(ending) {
                listing.entry(owner.to_owned()).or_default().0.push(folder.join(name));
            }
        }
    }
    Ok(listing)
}
