//! Variables: those of plays and roles, `group_vars`, `host_vars` and the inventory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::{Node, NodeMap};

use super::Linter;
use super::known::known_value;
use crate::files::vars;
use crate::inventory::is_script;
use crate::playbook::{Play, Transport, become_method, check_network_system};
use crate::{Inventory, Settings, paths};

impl Linter<'_> {
    pub(super) fn variables(&mut self, vars: &NodeMap) {
        for (key, value) in vars.entries() {
            self.templates_in(value);
            let refusal = match (key.as_str(), value.as_str().filter(|_| value.is_literal())) {
                (Some("ansible_connection"), Some(name)) => Transport::named(name).err(),
                (Some("ansible_network_os"), Some(name)) => check_network_system(name).err(),
                (Some("ansible_become_method"), Some(name)) => become_method(name).err(),
                _ => None,
            };
            self.found.errors.extend(refusal.map(|error| error.at(&value.span).at(&key.span)));
        }
    }

    pub(super) fn vars_file(&mut self, path: &Path) {
        if self.seen.files.insert(path.to_owned()) {
            let vars = self.noting(self.project.files.vars(path));
            self.variables(&vars.unwrap_or_default());
        }
    }

    pub(super) fn vars_files(&mut self, play: &Play) {
        for entry in &play.vars_files {
            let known = |node: &Node| known_value(self.project, &play.frame, node, NodeMap::new());
            let Some(names) = known(entry) else { continue };
            let found = Play::find_vars_file(&names, &play.frame);
            if let Some(path) = self.noting(found.map_err(|error| error.at(&entry.span))) {
                self.vars_file(&path);
            }
        }
    }

    pub(super) fn vars_folders(&mut self, parent: &Path, names: [&str; 2]) {
        // Hosts are named like `web.example.org`, so a folder's name may hold dots.
        let is_wanted = |name: &str, path: &Path| {
            let holds_vars =
                !name.contains('.') || vars::EXTENSIONS.iter().any(|e| name.ends_with(e));
            let is_ours = !name.starts_with('.') && !name.starts_with("README");
            is_ours && (path.is_dir() || holds_vars && path.is_file())
        };
        for folder in names.map(|name| parent.join(name)).into_iter().filter(|path| path.is_dir()) {
            let paths = self.noting(vars::walk(folder, &is_wanted));
            for path in paths.iter().flatten() {
                self.vars_file(path);
            }
        }
    }

    /// Returns the sources that were not read, because that would run a script.
    pub(super) fn inventories(&mut self, sources: &[String]) -> Vec<PathBuf> {
        let (mut plain, mut unread) = (Vec::new(), Vec::new());
        for source in sources {
            let path = paths::from_argument(source);
            let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
            if path.exists() {
                self.vars_folders(folder, ["group_vars", "host_vars"]);
            }
            let files = vars::walk(path.clone(), &|name, _| !name.starts_with('.'));
            match files.iter().flatten().any(|file| is_script(file)) {
                true => unread.push(path),
                false => plain.push(source.clone()),
            }
        }
        if !plain.is_empty() {
            self.inventory(&plain, &self.project.settings);
        }
        unread
    }

    fn inventory(&mut self, sources: &[String], settings: &Settings) {
        let project = self.project;
        let loaded = Inventory::load(
            sources,
            &project.files,
            &project.engine,
            settings,
            &project.extra_vars,
        );
        let inventory = match loaded {
            Ok(inventory) => inventory,
            Err(errors) => return self.found.errors.extend(errors),
        };
        let of_host = |host: &Arc<str>| self.noting(inventory.layers(host, &[]));
        let layers: Vec<_> = inventory.host_names().filter_map(of_host).flatten().collect();
        let mut seen = HashSet::new();
        for layer in layers.iter().filter(|layer| seen.insert(Arc::as_ptr(layer))) {
            self.variables(layer);
        }
    }
}
