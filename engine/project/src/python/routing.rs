//! A collection's `meta/runtime.yml`: the names that have moved, and the groups of actions.

use std::path::PathBuf;

use converge_contract::{Declaration, registry};
use converge_lang::template::PluginKind;
use converge_lang::{Node, Result};

use super::{Python, unsupported};
use crate::playbook::split_full_name;

pub(super) const CORE: &str = "ansible.builtin";
const MOST_REDIRECTIONS: usize = 16;

/// Where a name leads in the end.
pub(super) struct Route {
    pub collection: String,
    pub name: String,
    /// The collection's folder, or ansible-core's.
    pub folder: PathBuf,
}

impl Route {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.collection, self.name)
    }

    /// The folder for plugins that are called `plural`, such as `modules` or `action`.
    pub fn plugins(&self, plural: &str) -> PathBuf {
        match (&*self.collection, plural) {
            (CORE, "modules" | "module_utils") => self.folder.join(plural),
            _ => self.folder.join("plugins").join(plural),
        }
    }
}

impl Python<'_> {
    pub(super) fn route(self, kind: PluginKind, written: &str) -> Result<Route> {
        let mut full_name = written.to_owned();
        let plural = if kind == PluginKind::Module { "modules".into() } else { kind.to_string() };
        for _ in 0..MOST_REDIRECTIONS {
            let (collection, name) = split_full_name(&full_name).unwrap_or((CORE, &full_name));
            let collection = if collection == "ansible.legacy" { CORE } else { collection };
            let folder = self.root(collection, &format!("the {kind} `{written}`"))?;
            let route = Route { collection: collection.into(), name: name.into(), folder };
            let entry = |keys: &[&str]| {
                self.runtime(&route, &[&["plugin_routing", &plural, name], keys].concat())
            };
            if entry(&["tombstone"]).is_some() {
                let error =
                    unsupported(format!("the {kind} `{written}` was removed from `{collection}`"));
                let advice =
                    entry(&["tombstone", "warning_text"]).map(|text| text.unrendered().to_string());
                return Err(advice.into_iter().fold(error, |error, advice| error.hint(advice)));
            }
            match entry(&["redirect"]) {
                Some(next) => full_name = next.unrendered().to_string(),
                None => return Ok(route),
            }
        }
        Err(unsupported(format!("the {kind} `{written}` is redirected in a circle")))
    }

    fn root(self, collection: &str, what: &str) -> Result<PathBuf> {
        if collection == CORE {
            return Ok(self.core(what)?.to_owned());
        }
        self.collection_folder(collection).ok_or_else(|| {
            unsupported(format!("{what} needs the collection `{collection}`"))
                .hint(format!("install it with `converge galaxy collection install {collection}`"))
        })
    }

    pub(super) fn runtime(self, route: &Route, keys: &[&str]) -> Option<Node> {
        let file = if route.collection == CORE {
            "config/ansible_builtin_runtime.yml"
        } else {
            "meta/runtime.yml"
        };
        let top =
            converge_lang::warnings::muted(|| self.files.yaml(&route.folder.join(file))).ok()?;
        keys.iter().try_fold(top, |node, key| node.as_map()?.get(key).cloned())
    }

    /// Whether `module_defaults` for this group apply to the module with this full name.
    pub fn is_in_group(self, module: &str, group: &str) -> bool {
        self.has_member(group, |member| {
            self.route(PluginKind::Module, member).is_ok_and(|to| to.full_name() == module)
        })
    }

    /// The same for a native module, in a collection's group. Finding ansible-core's would start Python.
    pub fn has_native_member(self, group: &str, module: &Declaration) -> bool {
        let is_it = |member: &str| {
            registry::find(member).is_some_and(|found| found.full_name() == module.full_name())
        };
        split_full_name(group).is_some_and(|(collection, _)| collection != CORE)
            && self.has_member(group, is_it)
    }

    /// `is_it` gets full names.
    fn has_member(self, group: &str, is_it: impl Fn(&str) -> bool) -> bool {
        let mut waiting = vec![group.to_owned()];
        for _ in 0..4 * MOST_REDIRECTIONS {
            let Some(group) = waiting.pop() else { break };
            let (collection, name) = split_full_name(&group).unwrap_or((CORE, &group));
            let Ok(folder) = self.root(collection, "") else { continue };
            let route = Route { collection: collection.into(), name: name.into(), folder };
            let in_full = |name: &str| {
                if name.contains('.') { name.to_owned() } else { format!("{collection}.{name}") }
            };
            let members =
                self.runtime(&route, &["action_groups", name]).map(|list| list.unrendered());
            for member in members.unwrap_or_default().one_or_many() {
                if member.as_str().is_some_and(|name| is_it(&in_full(name))) {
                    return true;
                }
                let extended = member.get("metadata").and_then(|about| about.get("extend_group"));
                waiting.extend(
                    extended
                        .into_iter()
                        .flat_map(|groups| groups.one_or_many())
                        .map(|name| in_full(&name.to_string())),
                );
            }
        }
        false
    }
}
