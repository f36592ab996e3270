//! The inventory in the shapes that `ansible-inventory` prints.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use converge_lang::{
    Diagnostic, Kind, Map, Node, NodeKind, NodeMap, Result, Value, map, secrets, yaml,
};

use super::graph::{ALL, GroupId, HostId, PRIORITY};
use super::variables::Owner;
use super::{HostName, Inventory};

const VAULT: &str = "__ansible_vault";

pub struct Listing<'a> {
    pub inventory: &'a Inventory,
    pub playbook_dirs: &'a [PathBuf],
    /// Show variables where they are set, rather than as each host sees them.
    pub export: bool,
    pub masks: bool,
    /// The hosts to show, if not all.
    pub limit: Option<HashSet<HostName>>,
}

impl Listing<'_> {
    /// One host's variables.
    pub fn host(&self, name: &str) -> Result<Value> {
        Ok(self.shown(&*self.host_vars(name)?, false))
    }

    /// Everything, as an inventory script prints it.
    pub fn as_script(&self) -> Result<Value> {
        let graph = &self.inventory.graph;
        let (mut top, mut hostvars) = (Map::new(), Map::new());
        for (id, (name, group)) in graph.groups.iter().enumerate() {
            let hosts = self.hosts(id).map(|host| graph.host_name(host).clone());
            let children = group.children.iter().map(|child| graph.group_name(*child).clone());
            let entry = without_empty(map! {
                "hosts" => hosts.collect::<Value>(),
                "children" => children.collect::<Value>(),
                "vars" => self.exported_vars(id, true)?,
            });
            top.set(name.clone(), entry);
        }
        for name in graph.hosts.keys().filter(|name| self.shows(name)) {
            hostvars.set(name.clone(), self.shown(&*self.host_vars(name)?, true));
        }
        let meta = map! { "hostvars" => without_empty(hostvars), "profile" => "inventory_legacy" };
        top.set("_meta", meta);
        Ok(without_empty(top).into())
    }

    /// Everything, as a YAML inventory. Each host and group is spelled out once.
    pub fn as_yaml(&self) -> Result<Value> {
        let all = self.yaml_group(ALL, &mut HashSet::new(), &mut HashSet::new())?;
        Ok(map! { "all" => all }.into())
    }

    fn yaml_group(
        &self,
        id: GroupId,
        seen_groups: &mut HashSet<GroupId>,
        seen_hosts: &mut HashSet<HostId>,
    ) -> Result<Map> {
        let graph = &self.inventory.graph;
        let (mut children, mut hosts) = (Map::new(), Map::new());
        for &child in &graph.groups[id].children {
            let is_first = seen_groups.insert(child);
            let entry = is_first.then(|| self.yaml_group(child, seen_groups, seen_hosts));
            let entry = entry.transpose()?.unwrap_or_default();
            if !is_first || !entry.is_empty() {
                children.set(graph.group_name(child).clone(), entry);
            }
        }
        for host in self.hosts(id) {
            let name = graph.host_name(host);
            let vars = seen_hosts.insert(host).then(|| self.host(name)).transpose()?;
            hosts.set(name.clone(), vars.unwrap_or_else(|| Map::new().into()));
        }
        let vars = self.exported_vars(id, false)?;
        Ok(without_empty(map! { "children" => children, "hosts" => hosts, "vars" => vars }))
    }

    /// A group as a tree, a line for each entry.
    pub fn as_graph(&self, group: &str, with_vars: bool) -> Result<Vec<String>> {
        let id = self.inventory.graph.groups.get_index_of(group).ok_or_else(|| {
            Diagnostic::new(Kind::Usage, format!("there is no group `{group}`"))
                .suggest(group, self.inventory.all_group_names())
        })?;
        let mut lines = Vec::new();
        self.draw(id, 0, with_vars, &mut lines)?;
        Ok(lines)
    }

    fn draw(&self, id: GroupId, depth: usize, vars: bool, lines: &mut Vec<String>) -> Result<()> {
        let graph = &self.inventory.graph;
        lines.push(branch(depth, &format!("@{}:", graph.group_name(id))));
        for child in &graph.groups[id].children {
            self.draw(*child, depth + 1, vars, lines)?;
        }
        for name in self.hosts(id).map(|host| graph.host_name(host)) {
            lines.push(branch(depth + 1, name));
            if vars {
                lines.extend(draw_vars(depth + 2, &self.host(name)?));
            }
        }
        if vars {
            lines.extend(draw_vars(depth + 1, &self.shown(&*self.group_vars(id)?, false)));
        }
        Ok(())
    }

    fn shows(&self, host: &str) -> bool {
        self.limit.as_ref().is_none_or(|limit| limit.contains(host))
    }

    /// Hosts that are written directly under `all` are shown in `ungrouped`.
    fn hosts(&self, group: GroupId) -> impl Iterator<Item = HostId> {
        let graph = &self.inventory.graph;
        graph.own_hosts(group).filter(move |id| group != ALL && self.shows(graph.host_name(*id)))
    }

    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.inventory.folders.iter().chain(self.playbook_dirs)
    }

    fn host_vars(&self, name: &str) -> Result<Arc<NodeMap>> {
        let host = self.inventory.graph.hosts.get(name);
        let mut layers = if self.export {
            let in_files = self.inventory.in_folders(Owner::Host, &[name], self.folders())?;
            host.map(|host| host.vars.clone()).into_iter().chain(in_files).collect()
        } else {
            self.inventory.layers(name, self.playbook_dirs)?
        };
        layers.retain(|layer| host.is_none_or(|host| !Arc::ptr_eq(layer, &host.origin)));
        Ok(self.inventory.flatten(&layers))
    }

    fn group_vars(&self, id: GroupId) -> Result<Arc<NodeMap>> {
        let graph = &self.inventory.graph;
        let (name, group) = (graph.group_name(id), &graph.groups[id]);
        let mut layers = vec![group.vars.clone()];
        layers.extend(self.inventory.in_folders(Owner::Group, &[name], self.folders())?);
        let mut vars = self.inventory.flatten(&layers);
        if let Some(priority) = group.priority.filter(|priority| *priority != 1) {
            Arc::make_mut(&mut vars).set(PRIORITY, Node::data(priority));
        }
        Ok(vars)
    }

    fn exported_vars(&self, group: GroupId, marks_data: bool) -> Result<Value> {
        Ok(if self.export {
            self.shown(&*self.group_vars(group)?, marks_data)
        } else {
            Value::Null
        })
    }

    fn shown(&self, vars: &NodeMap, marks_data: bool) -> Value {
        match to_value(vars, marks_data) {
            Value::Map(vars) if self.masks => secrets::mask_map(&vars).into(),
            vars => vars,
        }
    }
}

/// A listing as YAML, with its encrypted values under the tag `!vault`.
pub fn to_yaml(listing: &Value) -> Result<String> {
    let mut vaults = Vec::new();
    let marked = without_vaults(listing, &mut |text| {
        vaults.push(text.to_string());
        format!("{VAULT}{}", vaults.len() - 1)
    });
    let mut output = String::new();
    for line in
        yaml::dump(&marked, &yaml::Style { sort_keys: true, ..yaml::Style::readable() })?.lines()
    {
        let marker = line.rsplit_once(VAULT);
        let Some((start, text)) =
            marker.and_then(|(s, n)| Some((s, vaults.get(n.parse::<usize>().ok()?)?)))
        else {
            output.extend([line, "\n"]);
            continue;
        };
        let key = start.trim_start_matches([' ', '-']);
        let indent = " ".repeat(start.len() - key.len() + if key.is_empty() { 0 } else { 2 });
        output.extend([start, "!vault |\n"]);
        output.extend(text.lines().flat_map(|line| [&indent, line, "\n"]));
    }
    Ok(output)
}

fn without_vaults(value: &Value, stand_in: &mut dyn FnMut(&Value) -> String) -> Value {
    match (value, value.get(VAULT)) {
        (_, Some(text)) => stand_in(text).into(),
        (Value::List(items), _) => {
            items.iter().map(|item| without_vaults(item, stand_in)).collect()
        }
        (Value::Map(map), _) => map
            .iter()
            .map(|(k, v)| (k.clone(), without_vaults(v, stand_in)))
            .collect::<Map>()
            .into(),
        _ => value.clone(),
    }
}

fn without_empty(mut map: Map) -> Map {
    map.retain(|_, value| value.is_truthy());
    map
}

fn branch(depth: usize, text: &str) -> String {
    format!("{}{}{text}", "  |".repeat(depth), if depth > 0 { "--" } else { "" })
}

fn draw_vars(depth: usize, vars: &Value) -> Vec<String> {
    let vars = without_vaults(vars, &mut |_| "(encrypted)".into());
    let entries = vars.as_map().into_iter().flatten();
    entries.map(|(name, value)| branch(depth, &format!("{{{name} = {value}}}"))).collect()
}

/// Vault values stay encrypted. With `marks_data`, so that the output can be read back, each string
/// that must not be a template is wrapped in `__ansible_unsafe`.
fn to_value(vars: &NodeMap, marks_data: bool) -> Value {
    let entry = |(key, node): (&Node, &Node)| (key.unrendered(), node_value(node, marks_data));
    let mut map: Map = vars.entries().map(entry).collect();
    map.sort_by_cached_key(|key, _| key.to_string());
    map.into()
}

fn node_value(node: &Node, marks_data: bool) -> Value {
    if let Some(items) = node.as_list() {
        return items.iter().map(|item| node_value(item, marks_data)).collect();
    }
    match (&node.kind, node.as_map()) {
        (_, Some(map)) => to_value(&map, marks_data),
        (NodeKind::Vault(text), _) => map! { VAULT => text.clone() }.into(),
        (NodeKind::Data(Value::Str(text)), _) => {
            // Such as a sensitive output of OpenTofu.
            let text = Value::from(&*secrets::mask(text));
            if marks_data { map! { "__ansible_unsafe" => text }.into() } else { text }
        }
        _ => node.unrendered(),
    }
}
