//! The vars plugins that need Python.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::template::PluginKind;
use converge_lang::{NodeMap, Result, map, utf8};
use parking_lot::Mutex;

use super::Inventory;
use super::variables::{Layers, Owner};
use crate::python::Python;

pub(super) const FOLDERS_PLUGIN: &str = "host_group_vars";
pub(super) const SOPS_PLUGIN: &str = "community.sops.sops";

/// By plugin, folder, and host or group. Each is asked once in a run.
pub(super) type Answers = Arc<Mutex<HashMap<(String, PathBuf, Owner, String), Arc<NodeMap>>>>;

impl Inventory {
    /// Those that rank below `group_vars` and `host_vars`, and those above. As in Ansible those
    /// that run unasked come first, and then the enabled ones in their order.
    pub(super) fn python_vars_plugins(&self) -> (Vec<String>, Vec<String>) {
        let enabled = &self.settings.vars_plugins_enabled;
        let mut below =
            Python::new(&self.files, &self.settings).automatic_plugins(PluginKind::Vars);
        below.retain(|name| !enabled.contains(name));
        let mut above = Vec::new();
        let mut rank = &mut below;
        for name in enabled {
            match name.trim_start_matches("ansible.builtin.") {
                FOLDERS_PLUGIN => rank = &mut above,
                SOPS_PLUGIN => {}
                _ => rank.push(name.clone()),
            }
        }
        (below, above)
    }

    pub(super) fn ask_vars_plugins(
        &self,
        plugins: &[String],
        folder: &Path,
        owner: Owner,
        names: &[&str],
    ) -> Result<Layers> {
        let pairs = plugins.iter().flat_map(|plugin| names.iter().map(move |name| (plugin, *name)));
        pairs.map(|(plugin, name)| self.ask_vars_plugin(plugin, folder, owner, name)).collect()
    }

    fn ask_vars_plugin(
        &self,
        plugin: &str,
        folder: &Path,
        owner: Owner,
        name: &str,
    ) -> Result<Arc<NodeMap>> {
        let key = (plugin.to_owned(), folder.to_owned(), owner, name.to_owned());
        if let Some(known) = self.vars_plugin_answers.lock().get(&key) {
            return Ok(known.clone());
        }
        let request = map! {
            "path" => utf8::from_path(folder),
            "entity" => name,
            "groups" => (owner == Owner::Host).then(|| self.group_names(name)),
            "is_late" => !self.folders.iter().any(|own| own == folder),
        };
        let found = Python::new(&self.files, &self.settings).variables(plugin, request).map_err(
            |error| error.hint(format!("the vars plugin `{plugin}` was asked about `{name}`")),
        )?;
        self.vars_plugin_answers.lock().insert(key, found.clone());
        Ok(found)
    }
}
