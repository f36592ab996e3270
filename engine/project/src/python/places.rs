//! The folders in which modules, plugins and collections are looked for.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use converge_lang::Diagnostic;
use converge_lang::template::PluginKind;
use indexmap::IndexSet;

use super::Python;
use crate::files::vars;

/// What may lie beside a module without being one.
const NO_MODULES: [&str; 10] =
    ["pyc", "pyo", "swp", "bak", "md", "txt", "rst", "yml", "yaml", "ini"];

/// Plugins that Ansible would load unasked, and converge never does.
const NEVER_LOADED: [&str; 2] = ["callback", "vars"];

#[derive(Default)]
pub(super) struct Places {
    /// The folders of the playbooks and roles read so far. Any role's plugins serve the whole run.
    homes: IndexSet<PathBuf>,
    playbook_folders: IndexSet<PathBuf>,
    listed: HashSet<PathBuf>,
    modules: HashMap<String, PathBuf>,
    actions: HashMap<String, PathBuf>,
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
        for kind in NEVER_LOADED {
            let files = files_in(&folder.join(format!("{kind}_plugins")));
            for name in
                files.iter().filter_map(|file| stem(file)).filter(|name| !name.starts_with('_'))
            {
                let warning =
                    format!("the {kind} plugin `{name}` in `{}` does not run", folder.display());
                self.files.warnings().warn(Diagnostic::invalid(warning));
            }
        }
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
