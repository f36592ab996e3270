//! The nodes, guests and pools of a Proxmox VE cluster, as `community.proxmox.proxmox` gives them.

mod api;
mod guest;

use std::collections::HashMap;
use std::thread;

use converge_lang::{Diagnostic, Map, NodeMap, Result, Value};

use self::api::Api;
pub(super) use self::api::LOGIN_OPTIONS;
use self::guest::Guest;
use super::source::{field, items};
use super::{Entry, Host, Rules, Source};

pub(super) const OPTIONS: &str = "group_prefix facts_prefix want_facts want_post_filter_facts \
    qemu_extended_statuses want_proxmox_nodes_ansible_host exclude_nodes filters";
const KINDS: [&str; 2] = ["lxc", "qemu"];
/// Facts take four requests for each guest.
const REQUESTS_AT_ONCE: usize = 8;

struct Cluster<'a> {
    source: &'a Source<'a>,
    api: Api,
    group_prefix: String,
    facts_prefix: String,
    has_extended_statuses: bool,
    entries: Vec<Entry>,
    /// The id of each guest that was taken, by its name.
    taken: HashMap<String, String>,
}

pub(super) fn read(source: &Source) -> Result<Vec<Entry>> {
    let prefix =
        |name| Ok::<_, Diagnostic>(source.text(name)?.unwrap_or_else(|| "proxmox_".into()));
    let has_extended_statuses = source.flag("qemu_extended_statuses", false)?;
    if has_extended_statuses && !source.flag("want_facts", false)? {
        let error = Diagnostic::invalid("`qemu_extended_statuses` needs `want_facts: true`");
        return Err(source.blame("qemu_extended_statuses", error));
    }
    let mut cluster = Cluster {
        source,
        group_prefix: prefix("group_prefix")?,
        facts_prefix: prefix("facts_prefix")?,
        api: Api::log_in(source)?,
        has_extended_statuses,
        entries: Vec::new(),
        taken: HashMap::new(),
    };
    cluster.read_nodes()?;
    cluster.read_pools()?;
    if cluster.taken.is_empty() {
        source.warnings.warn(
            Diagnostic::invalid(format!("`{}` gives no guests", source.path.display()))
                .hint("Proxmox leaves out those that the token has no right to see"),
        );
    }
    Ok(cluster.entries)
}

fn safe_name(prefix: &str, name: &str) -> String {
    let whole = format!("{prefix}{}", name.to_lowercase()).replace(' ', "");
    whole.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

impl Cluster<'_> {
    fn group(&self, name: &str) -> String {
        safe_name(&self.group_prefix, name)
    }

    fn declare(&mut self, name: &str) {
        self.entries.push(Entry::group(self.group(name)));
    }

    fn read_nodes(&mut self) -> Result<()> {
        let wants_nodes = !self.source.flag("exclude_nodes", false)?;
        let mut usual = vec!["all_lxc", "all_qemu", "all_running", "all_stopped", "all_templates"];
        usual.extend(["all_prelaunch", "all_paused"].iter().filter(|_| self.has_extended_statuses));
        usual.extend(wants_nodes.then_some("nodes"));
        for name in usual {
            self.declare(name);
        }
        for listed in self.api.list(&["nodes"])? {
            let (node, is_up) = (field(&listed, "node"), field(&listed, "status") != "offline");
            if node.is_empty() {
                continue;
            }
            if wants_nodes {
                self.take_node(&node, is_up)?;
            }
            if is_up {
                self.read_guests(&node)?;
            } else {
                let message = format!("the node `{node}` is offline, so its guests are left out");
                self.source.warnings.warn(Diagnostic::invalid(message));
            }
        }
        Ok(())
    }

    fn take_node(&mut self, node: &str, is_up: bool) -> Result<()> {
        let mut vars = Map::new();
        if is_up && self.source.flag("want_proxmox_nodes_ansible_host", false)? {
            let mut interfaces = self.api.list(&["nodes", node, "network"])?;
            interfaces.sort_by_key(|interface| field(interface, "iface"));
            let leads_out = |interface: &&Value| {
                ["active", "address", "gateway"]
                    .iter()
                    .all(|name| interface.get(name).is_some_and(Value::is_truthy))
            };
            vars.set(
                "ansible_host",
                interfaces.iter().find(leads_out).map(|found| field(found, "address")),
            );
        }
        let (groups, rules) =
            (vec![self.group("nodes")], if is_up { Rules::Compose } else { Rules::None });
        self.entries.push(Entry::Host(Host { name: node.into(), groups, vars, rules }));
        Ok(())
    }

    fn read_guests(&mut self, node: &str) -> Result<()> {
        let mut listed = Vec::new();
        for kind in KINDS {
            self.declare(&format!("{node}_{kind}"));
            let found = self.api.list(&["nodes", node, kind])?;
            listed.extend(found.iter().map(|about| Guest::new(node, kind, about)));
        }
        let wants_facts = self.source.flag("want_facts", false)?;
        if wants_facts {
            self.gather(&mut listed)?;
        }
        let mut guests = Vec::new();
        for guest in listed {
            guests.extend(self.passes_filters(&guest)?.then_some(guest));
        }
        if !wants_facts && self.source.flag("want_post_filter_facts", false)? {
            self.gather(&mut guests)?;
        }
        guests.iter().try_for_each(|guest| self.take_guest(guest))
    }

    fn gather(&self, guests: &mut [Guest]) -> Result<()> {
        let (api, warnings) = (&self.api, &self.source.warnings);
        let share = guests.len().div_ceil(REQUESTS_AT_ONCE).max(1);
        thread::scope(|scope| {
            let workers: Vec<_> = (guests.chunks_mut(share))
                .map(|some| {
                    scope.spawn(move || {
                        some.iter_mut().try_for_each(|guest| guest.gather(api, warnings))
                    })
                })
                .collect();
            workers.into_iter().try_for_each(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn vars(&self, guest: &Guest) -> Map {
        let named = |(name, value): (&Value, &Value)| {
            (safe_name(&self.facts_prefix, &name.to_string()), value.clone())
        };
        guest.facts.iter().map(named).collect()
    }

    /// As in Ansible, a filter that cannot be worked out lets the guest pass, unless `strict` is set.
    fn passes_filters(&self, guest: &Guest) -> Result<bool> {
        let Some(filters) = self.source.given("filters") else { return Ok(true) };
        let templar = self.source.templar.with_vars(NodeMap::from_data(&self.vars(guest)));
        for filter in filters.one_or_many().iter() {
            let about =
                |error: Diagnostic| error.hint(format!("this is about the guest `{}`", guest.name));
            match templar.evaluate(filter).map_err(about) {
                Ok(answer) if !answer.is_truthy() => return Ok(false),
                Ok(_) => {}
                Err(error) if self.source.flag("strict", false)? => return Err(error),
                Err(error) => {
                    self.source.warnings.warn(error.hint("it is kept; `strict: true` stops here"))
                }
            }
        }
        Ok(true)
    }

    fn take_guest(&mut self, guest: &Guest) -> Result<()> {
        let Guest { name, node, kind, id, .. } = guest;
        if let Some(other) = self.taken.insert(name.clone(), id.clone()) {
            let message = format!("the guests {other} and {id} are both named `{name}`");
            return Err(
                Diagnostic::invalid(message).hint("rename one, or leave it out with `filters`")
            );
        }
        let is_detailed =
            self.has_extended_statuses && *kind == "qemu" && guest.fact("status") == "running";
        let status = guest.fact(if is_detailed { "qmpstatus" } else { "status" });
        let groups = match guest.is_template {
            true => vec!["all_templates".into()],
            false => vec![format!("all_{kind}"), format!("{node}_{kind}"), format!("all_{status}")],
        };
        let groups = groups.iter().map(|name| self.group(name)).collect();
        let (vars, rules) = (self.vars(guest), Rules::AllBeforeJoining);
        self.entries.push(Entry::Host(Host { name: name.clone(), groups, vars, rules }));
        Ok(())
    }

    fn read_pools(&mut self) -> Result<()> {
        // A member has no name until its node has published statistics for it.
        let names: HashMap<_, _> =
            self.taken.iter().map(|(name, id)| (id.clone(), name.clone())).collect();
        for pool in self.api.list(&["pools"])?.iter().map(|pool| field(pool, "poolid")) {
            let group = self.group(&format!("pool_{pool}"));
            self.entries.push(Entry::group(group.clone()));
            for member in items(&self.api.pool(&pool)?, "members") {
                if let Some(name) = names.get(&field(member, "vmid")).cloned() {
                    let (groups, vars) = (vec![group.clone()], Map::new());
                    self.entries.push(Entry::Host(Host { name, groups, vars, rules: Rules::None }));
                }
            }
        }
        Ok(())
    }
}
