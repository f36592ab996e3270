//! The folders in which modules, plugins and collections are looked for.

use std::collections::BTreeSet;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use converge_lang::template::PluginKind;
use converge_lang::{Map, Value, map, utf8};
use indexmap::IndexSet;

use super::Python;
use crate::files::vars;

/// What may lie beside a module without being one.
const NO_MODULES: [&str; 10] =
    ["pyc", "pyo", "swp", "bak", "md", "txt", "rst", "yml", "yaml", "ini"];

#[derive(Default)]
pub(super) struct Places {
    /// The folders of the playbooks and roles read so far. Any role's plugins serve the whole run.
    homes: IndexSet<PathBuf>,
    playbook_folders: IndexSet<PathBuf>,
    listed: HashSet<PathBuf>,
    modules: HashMap<String, PathBuf>,
    actions: HashMap<String, PathBuf>,
    /// The names of the project's own filters, tests and lookups, once they have been asked for.
    plugins: HashMap<PluginKind, HashSet<String>>,
    automatic: HashMap<PluginKind, Vec<String>>,
}

/// The project's own files of one name.
pub(super) struct Own {
    pub module: Option<PathBuf>,
    pub action: Option<PathBuf>,
}

impl Python<'_> {
    /// Makes the plugins of a role or playbook known.
    pub(crate) fn add_home(self, folder: &Path) {
        if !self.state().places.lock().homes.insert(folder.to_owned()) {
            return;
        }
        let mut places = self.state().places.lock();
        places.plugins.clear();
        places.automatic.clear();
    }

    /// The project's callback or vars plugins that need no enabling, as far as their text tells.
    pub(crate) fn automatic_plugins(self, kind: PluginKind) -> Vec<String> {
        if let Some(known) = self.state().places.lock().automatic.get(&kind) {
            return known.clone();
        }
        let folders = self.plugin_folders(kind);
        let all = folders.iter().flat_map(|folder| plugins_in(folder));
        let names: BTreeSet<_> =
            all.filter(|(_, file)| is_automatic(file)).map(|it| it.0).collect();
        self.state().places.lock().automatic.entry(kind).or_insert(Vec::from_iter(names)).clone()
    }

    /// Where Ansible's loaders are to look.
    pub(super) fn plugin_places(self) -> Map {
        use PluginKind::{Action, Callback, Filter, Inventory, Lookup, Test, Vars};
        let paths = |folders: Vec<PathBuf>| Value::from_iter(folders.iter().map(utf8::from_path));
        let kinds = [Action, Callback, Filter, Inventory, Lookup, Test, Vars];
        let folders = kinds.map(|kind| (kind.to_string(), paths(self.plugin_folders(kind))));
        map! { "folders" => Map::from_iter(folders), "collections" => paths(self.collection_roots()) }
    }

    /// Whether the project has its own plugin of this name, which then replaces a built-in one.
    pub fn has_own_plugin(self, kind: PluginKind, name: &str) -> bool {
        let name = name.trim_start_matches("ansible.legacy.");
        if let Some(names) = self.state().places.lock().plugins.get(&kind) {
            return names.contains(name);
        }
        let folders = self.plugin_folders(kind);
        let files = folders.iter().flat_map(|folder| plugins_in(folder));
        let names: HashSet<_> = match kind {
            PluginKind::Lookup => files.map(|(name, _)| name).collect(),
            _ => files.flat_map(|(_, file)| names_in_table(&file, kind)).collect(),
        };
        let is_own = names.contains(name);
        self.state().places.lock().plugins.insert(kind, names);
        is_own
    }

    pub(crate) fn add_playbook_folder(self, folder: &Path) {
        self.add_home(folder);
        self.state().places.lock().playbook_folders.insert(folder.to_owned());
    }

    /// Whether the project brings its own module or action of this name.
    pub(crate) fn has_own(self, name: &str) -> bool {
        let Own { module, action } = self.own(name);
        module.or(action).is_some()
    }

    pub(super) fn own(self, name: &str) -> Own {
        let libraries = self.folders("library", &self.settings.library);
        let actions = self.folders("action_plugins", &self.settings.action_plugins);
        let places = &mut *self.state().places.lock();
        for (folders, index) in [(libraries, &mut places.modules), (actions, &mut places.actions)] {
            for folder in folders.into_iter().filter(|folder| places.listed.insert(folder.clone()))
            {
                for file in files_in(&folder) {
                    stem(&file)
                        .into_iter()
                        .for_each(|name| _ = index.entry(name).or_insert(file.clone()));
                }
            }
        }
        Own { module: places.modules.get(name).cloned(), action: places.actions.get(name).cloned() }
    }

    /// The folders of this name beside playbooks and in roles, and then the configured ones.
    pub(super) fn folders(self, name: &str, configured: &[PathBuf]) -> Vec<PathBuf> {
        let places = self.state().places.lock();
        places.homes.iter().map(|home| home.join(name)).chain(configured.iter().cloned()).collect()
    }

    pub(super) fn plugin_folders(self, kind: PluginKind) -> Vec<PathBuf> {
        let configured = match kind {
            PluginKind::Filter => &self.settings.filter_plugins,
            PluginKind::Test => &self.settings.test_plugins,
            PluginKind::Lookup => &self.settings.lookup_plugins,
            PluginKind::Inventory => &self.settings.inventory_plugin_path,
            PluginKind::Module => &self.settings.library,
            PluginKind::Action => &self.settings.action_plugins,
            PluginKind::Callback => &self.settings.callback_plugins,
            PluginKind::Vars => &self.settings.vars_plugins,
        };
        let mut folders = self.folders(&format!("{kind}_plugins"), configured);
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// The folders that hold an `ansible_collections`, those beside playbooks first.
    pub(super) fn collection_roots(self) -> Vec<PathBuf> {
        let places = self.state().places.lock();
        let beside = places.playbook_folders.iter().map(|folder| folder.join("collections"));
        beside.chain(self.settings.collections_path.iter().cloned()).collect()
    }

    /// The folder of `namespace.name`.
    pub(crate) fn collection_folder(self, collection: &str) -> Option<PathBuf> {
        let (namespace, name) = collection.split_once('.')?;
        let trees = self.collection_roots().into_iter().map(|root| {
            match root.ends_with("ansible_collections") {
                true => root,
                false => root.join("ansible_collections"),
            }
        });
        trees.map(|tree| tree.join(namespace).join(name)).find(|folder| folder.is_dir())
    }
}

fn is_automatic(file: &Path) -> bool {
    let mut text = std::fs::read_to_string(file).unwrap_or_default().replace('"', "'");
    text.retain(|letter| letter != ' ');
    let needs_naming = ["_ENABLED=True", "_WHITELIST=True", "CALLBACK_TYPE='stdout'"];
    ["classCallbackModule", "classVarsModule"].iter().any(|mark| text.contains(mark))
        && !needs_naming.iter().any(|mark| text.contains(mark))
}

/// Each plugin's name and file.
fn plugins_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let named = files_in(folder).into_iter().filter_map(|file| Some((stem(&file)?, file)));
    named.filter(|(name, _)| !name.starts_with('_')).collect()
}

/// The quoted keys within a plugin's method `filters` or `tests`.
fn names_in_table(file: &Path, kind: PluginKind) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let Some((_, rest)) = text.split_once(&format!("def {kind}s(")) else { return Vec::new() };
    let body = rest.split("def ").next().unwrap_or(rest);
    let key = |before_colon: &str| {
        let quoted = before_colon.trim_end().strip_suffix(['\'', '"'])?;
        Some(quoted.rsplit_once(['\'', '"'])?.1.to_owned())
    };
    body.split(':').filter_map(key).collect()
}

/// The files below a folder, without hidden ones and Python's caches.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_wanted =
        |name: &str, path: &Path| !name.starts_with('.') && name != "__pycache__" && path.exists();
    let mut files = vars::walk(folder.to_owned(), &is_wanted).unwrap_or_default();
    files.retain(|file| file != folder);
    files
}

/// The name of the module or plugin that a file may be.
pub(super) fn stem(file: &Path) -> Option<String> {
    let is_other = file.extension().is_some_and(|end| NO_MODULES.iter().any(|other| end == *other));
    Some(file.file_stem().filter(|_| !is_other)?.to_str()?.to_owned())
}
