//! Hosts from the tools that create them: OpenTofu or Terraform, Pulumi and Proxmox.

mod outputs;
mod proxmox;
mod pulumi;
mod source;
mod terraform;

use std::path::Path;
use std::sync::Arc;

use converge_lang::template::Engine;
use converge_lang::{Diagnostic, Map, NodeMap, Result};

use self::source::Source;
use super::graph::{self, ALL};
use super::sources::origin;
use super::{Inventory, constructed};

pub(super) const NAMES: [&str; 6] = [
    "cloud.terraform.terraform_provider",
    "tofu_output",
    "terraform_output",
    "pulumi_output",
    "community.proxmox.proxmox",
    "community.general.proxmox",
];

/// What a tool knows, in the order in which it joins the inventory. It is data, never a template.
enum Entry {
    Group { name: String, children: Vec<String>, vars: Map },
    Host(Host),
}

struct Host {
    name: String,
    groups: Vec<String>,
    vars: Map,
    rules: Rules,
}

/// Which of the source's `compose`, `groups` and `keyed_groups` apply to a host.
#[derive(Clone, Copy)]
enum Rules {
    All,
    /// They do not see the groups that the tool gives.
    AllBeforeJoining,
    Compose,
    None,
}

impl Entry {
    fn group(name: String) -> Self {
        Self::Group { name, children: Vec::new(), vars: Map::new() }
    }
}

impl Inventory {
    pub(super) fn read_provisioned(
        &mut self,
        plugin: &str,
        options: &NodeMap,
        path: &Path,
        engine: &Arc<Engine>,
    ) -> Result<()> {
        type Reader = fn(&Source) -> Result<Vec<Entry>>;
        let (known, read): ([&str; 2], Reader) = match plugin {
            "cloud.terraform.terraform_provider" => {
                ([terraform::OPTIONS, "search_child_modules"], terraform::from_resources)
            }
            "tofu_output" | "terraform_output" => {
                ([terraform::OPTIONS, outputs::OPTIONS], terraform::from_outputs)
            }
            "pulumi_output" => ([pulumi::OPTIONS, outputs::OPTIONS], pulumi::read),
            _ => ([proxmox::OPTIONS, proxmox::LOGIN_OPTIONS], proxmox::read),
        };
        self.warn_about_unknown(options, &[constructed::OPTIONS, &known.join(" ")].join(" "));
        let rules = self.read_plugin(options)?;
        if self.files.passes_over(path) {
            return Ok(());
        }
        let (templar, warnings) = (self.bare_templar(path, engine), self.files.warnings().clone());
        let source = Source { plugin, options, path, templar, warnings };
        let entries = read(&source)?;
        if !entries.iter().any(|entry| matches!(entry, Entry::Host(_))) {
            return Err(Diagnostic::invalid(format!("`{}` gives no hosts", path.display()))
                .hint("check that the machines exist, and that these credentials may see them"));
        }
        entries.into_iter().try_for_each(|entry| match entry {
            Entry::Group { name, children, vars } => self.take_group(&name, &children, &vars),
            Entry::Host(host) => self.take_host(&host, &rules, &source),
        })
    }

    fn take_group(&mut self, name: &str, children: &[String], vars: &Map) -> Result<()> {
        let group = self.group(name)?;
        for child in children {
            let child = self.group(child)?;
            self.graph.adopt(group, child)?;
        }
        self.graph.set_group_vars(group, &Arc::new(NodeMap::from_data(vars)))
    }

    fn take_host(
        &mut self,
        host: &Host,
        rules: &constructed::Plugin,
        source: &Source,
    ) -> Result<()> {
        let origin = origin(source.path.to_str(), source.path.parent());
        let id = self.graph.host(&host.name, || graph::Host { origin, ..graph::Host::default() });
        self.graph.set_host_vars(id, &Arc::new(NodeMap::from_data(&host.vars)));
        if let Rules::AllBeforeJoining = host.rules {
            self.construct_host(rules, id, &source.templar)?;
        }
        if host.groups.is_empty() {
            self.graph.join(id, ALL);
        }
        for name in &host.groups {
            let group = self.group(name)?;
            self.graph.join(id, group);
        }
        match host.rules {
            Rules::All => self.construct_host(rules, id, &source.templar),
            Rules::Compose => self.compose(rules, id, &source.templar),
            Rules::AllBeforeJoining | Rules::None => Ok(()),
        }
    }
}
