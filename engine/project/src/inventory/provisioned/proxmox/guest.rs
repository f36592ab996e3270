//! One virtual machine or container, and the facts about it.

use converge_lang::{Diagnostic, Map, Result, Value, Warnings, map};

use super::api::{Api, FORBIDDEN};
use crate::inventory::provisioned::source::{field, items};

/// Settings whose first part is a volume, with no key of its own.
const DISKS: [&str; 5] = ["rootfs", "virtio", "sata", "ide", "scsi"];

pub struct Guest {
    pub name: String,
    pub node: String,
    /// `qemu` or `lxc`.
    pub kind: &'static str,
    pub id: String,
    pub is_template: bool,
    /// Without their prefix.
    pub facts: Map,
}

impl Guest {
    pub fn new(node: &str, kind: &'static str, listed: &Value) -> Self {
        let is_template = listed.get("template").and_then(Value::to_flag) == Some(true);
        let mut facts = map! { "node" => node, "vmtype" => kind, "template" => is_template };
        for name in ["vmid", "name", "status", "tags"] {
            if let Some(value) = listed.get(name) {
                facts.set(name, value.clone());
            }
        }
        let id = field(listed, "vmid");
        let name = Some(field(listed, "name")).filter(|name| !name.is_empty());
        Self {
            name: name.unwrap_or_else(|| id.clone()),
            node: node.into(),
            kind,
            id,
            is_template,
            facts,
        }
    }

    pub fn fact(&self, name: &str) -> String {
        self.facts.get(name).map(Value::to_string).unwrap_or_default()
    }

    fn path<'a>(&'a self, rest: &[&'a str]) -> Vec<&'a str> {
        [&["nodes", &self.node, self.kind, &self.id], rest].concat()
    }

    pub fn gather(&mut self, api: &Api, warnings: &Warnings) -> Result<()> {
        let status = api.get(&self.path(&["status", "current"]))?;
        for name in ["status", "qmpstatus"] {
            if let Some(value) = status.get(name) {
                self.facts.set(name, value.clone());
            }
        }
        let config = api.get(&self.path(&["config"]))?;
        for (name, value) in config.as_map().into_iter().flatten() {
            self.facts.set(name.clone(), setting(&name.to_string(), value));
        }
        let tags = field(&config, "tags");
        if !tags.trim().is_empty() {
            self.facts.set("tags_parsed", tags.split([';', ',']).map(str::trim).collect::<Value>());
        }
        let snapshots = api.list(&self.path(&["snapshot"]))?;
        let names = snapshots.iter().map(|snapshot| field(snapshot, "name"));
        self.facts.set("snapshots", names.filter(|name| name != "current").collect::<Value>());
        self.gather_interfaces(&field(&config, "agent"), api, warnings)
    }

    fn gather_interfaces(&mut self, agent: &str, api: &Api, warnings: &Warnings) -> Result<()> {
        let has_agent = agent.split(',').any(|part| ["1", "enabled=1"].contains(&part));
        let path: &[&str] = match self.kind {
            _ if self.fact("status") != "running" => return Ok(()),
            "lxc" => &["interfaces"],
            _ if has_agent => &["agent", "network-get-interfaces"],
            _ => return Ok(()),
        };
        let (fact, interfaces): (_, Value) = match api.try_get(&self.path(path))? {
            Ok(Value::List(found)) => {
                ("lxc_interfaces", found.iter().map(container_interface).collect())
            }
            Ok(answer) => {
                ("agent_interfaces", items(&answer, "result").iter().map(agent_interface).collect())
            }
            Err(FORBIDDEN) => {
                let message = format!("Proxmox refuses to tell the addresses of `{}`", self.name);
                warnings.warn(
                    Diagnostic::invalid(message)
                        .hint("grant VM.GuestAgent.Audit, or before version 9 VM.Monitor, which an upgrade drops"),
                );
                return Ok(());
            }
            // The agent is not running.
            Err(_) => return Ok(()),
        };
        if interfaces.is_truthy() {
            self.facts.set(fact, interfaces);
        }
        Ok(())
    }
}

fn container_interface(interface: &Value) -> Value {
    let kept = ["name", "hwaddr", "inet", "inet6"].into_iter();
    kept.filter_map(|name| Some((name, interface.get(name)?.clone()))).collect::<Map>().into()
}

fn agent_interface(interface: &Value) -> Value {
    let address =
        |about: &Value| format!("{}/{}", field(about, "ip-address"), field(about, "prefix"));
    Value::from(map! {
        "name" => field(interface, "name"),
        "mac-address" => field(interface, "hardware-address"),
        "ip-addresses" => items(interface, "ip-addresses").iter().map(address).collect::<Value>(),
    })
}

/// A line of the guest's configuration. One that is all `key=value` parts becomes a mapping.
fn setting(name: &str, value: &Value) -> Value {
    if let ("lxc", Some(lines)) = (name, value.as_list()) {
        let pair = |line: &Value| match line.as_list()? {
            [key, value] => Some((key.to_string().replacen("lxc.", "", 1), value.clone())),
            _ => None,
        };
        return lines.iter().filter_map(pair).collect::<Map>().into();
    }
    let Some(text) = value.as_str().filter(|_| name != "description") else { return value.clone() };
    let is_disk = DISKS.iter().any(|start| name.starts_with(start));
    let text = if is_disk { format!("disk_image={text}") } else { text.to_owned() };
    let parts: Option<Map> = text.split(',').map(|part| part.split_once('=')).collect();
    parts.map_or_else(|| value.clone(), Value::from)
}
