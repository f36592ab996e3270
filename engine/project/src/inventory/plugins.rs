//! Sources that name a plugin.

use std::path::Path;
use std::sync::Arc;

use converge_lang::template::{Engine, PluginKind};
use converge_lang::{Diagnostic, Map, Node, NodeKind, NodeMap, Result, Value};

use super::sources::origin;
use super::{Inventory, formats, provisioned};
use crate::python::Python;

const FORMATS: [&str; 8] =
    ["advanced_host_list", "auto", "constructed", "host_list", "ini", "script", "toml", "yaml"];

impl Inventory {
    pub(super) fn run_plugin(
        &mut self,
        options: &NodeMap,
        path: &Path,
        engine: &Arc<Engine>,
    ) -> Result<()> {
        let Some(plugin) = options.get("plugin") else { return Ok(()) };
        let listing = match plugin.expect_str("`plugin`")? {
            "constructed" | "ansible.builtin.constructed" => {
                return self.construct(options, path, engine);
            }
            name if provisioned::NAMES.contains(&name) => {
                return (self.read_provisioned(name, options, path, engine))
                    .map_err(|error| error.at(&plugin.span));
            }
            name => self
                .ask_python(name, options, path, engine)
                .map_err(|error| error.at(&plugin.span))?,
        };
        self.take_listing(listing, path)
    }

    fn take_listing(&mut self, listing: Value, path: &Path) -> Result<()> {
        // As data, since what a service says is never a template.
        let listing = Node::data(listing).expect_map("an inventory plugin's answer")?;
        self.apply(
            formats::listing(&listing, |_| Ok(Arc::default()))?,
            &origin(path.to_str(), path.parent()),
        )
    }

    fn ask_python(
        &self,
        name: &str,
        options: &NodeMap,
        path: &Path,
        engine: &Engine,
    ) -> Result<Value> {
        let python = Python::new(&self.files, &self.settings);
        for folder in path.parent().map(Path::to_owned).into_iter().chain(std::env::current_dir()) {
            python.add_playbook_folder(&folder);
        }
        let unknown = || {
            Diagnostic::invalid(format!("there is no inventory plugin `{name}`"))
                .suggest(name, provisioned::NAMES.iter().chain(&["constructed"]))
        };
        if !python.has_plugin(PluginKind::Inventory, name)? {
            return Err(unknown());
        }
        if self.files.passes_over(path) {
            return Ok(Map::new().into());
        }
        let options = opened(&Node::map(options.clone(), &Default::default()), engine)?;
        match python.inventory(name, path, options, &self.extra_vars)?.ok_or_else(unknown)? {
            Value::Null => Err(Diagnostic::invalid("it does not take this file")
                .hint("most plugins insist on how the name ends")),
            listing => Ok(listing),
        }
    }

    /// For a file that names no plugin, and has none of our formats. Returns whether one took it.
    pub(super) fn offer_to_plugins(&mut self, path: &Path) -> Result<bool> {
        let python = Python::new(&self.files, &self.settings);
        for name in &self.settings.inventory_plugins {
            let is_ours = FORMATS.contains(&name.trim_start_matches("ansible.builtin."))
                || provisioned::NAMES.contains(&&**name);
            if is_ours || !python.has_plugin(PluginKind::Inventory, name).unwrap_or(false) {
                continue;
            }
            if let Some(listing @ Value::Map(_)) =
                python.inventory(name, path, Value::Null, &self.extra_vars)?
            {
                return self.take_listing(listing, path).map(|()| true);
            }
        }
        Ok(false)
    }
}

/// With its vault values decrypted, and its templates as they are.
fn opened(node: &Node, engine: &Engine) -> Result<Value> {
    match &node.kind {
        NodeKind::Vault(armoured) => {
            Ok(Value::from_bytes(engine.keyring().decrypt(armoured.as_bytes())?))
        }
        NodeKind::List(items) => items.iter().map(|item| opened(item, engine)).collect(),
        NodeKind::Map(map) => {
            let entry =
                |(key, value): (&Node, &Node)| Ok((key.unrendered(), opened(value, engine)?));
            map.entries().map(entry).collect::<Result<Map>>().map(Value::from)
        }
        _ => Ok(node.unrendered()),
    }
}
