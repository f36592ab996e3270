use std::collections::BTreeSet;

use super::lines;
use super::session::Operations;
use crate::prelude::*;

/// Gathers facts about a VyOS router, named `ansible_net_*`. A play on `network_cli` hosts does this first.
#[derive(Params)]
#[module(
    name = "vyos.vyos.vyos_facts",
    group = "vyos.vyos.vyos",
    stand_in = "tested against a stand-in, and on no real router",
    returns("ansible_facts")
)]
#[module(domain = &domains::ROUTER, gathers_facts, on_router = OnRouter::Itself)]
pub struct VyosFacts {
    /// `config`, `neighbors` or `all`, besides `min`, which is always gathered. `!NAME` leaves one out.
    #[param(default = "min")]
    gather_subset: Vec<String>,
    /// Resource modules are not built in: gather `config`, or use `vyos_command`.
    #[param(refused)]
    _gather_network_resources: Vec<String>,
    /// Resource modules are not built in.
    #[param(refused)]
    _available_network_resources: bool,
}

/// A subset's name, its commands, and what makes facts of their outputs.
type Subset = (&'static str, &'static [&'static str], fn(&str, &str) -> Map);

const SUBSETS: [Subset; 3] = [
    ("default", &["show version", "show host name"], basics),
    ("config", &["show configuration commands", "show system commit"], configuration),
    ("neighbors", &["show lldp neighbors detail"], neighbors),
];

impl Module for VyosFacts {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let names = self.subsets().map_err(|name| {
            Failure::at(
                format!("the subsets are `min`, `config`, `neighbors` and `all`, not `{name}`"),
                &task.span,
            )
        })?;
        let wanted: Vec<_> = SUBSETS.iter().filter(|subset| names.contains(subset.0)).collect();
        let mut operations = Operations::new(task)?;
        for command in wanted.iter().flat_map(|subset| subset.1) {
            operations.add(command, &[]);
        }
        let mut outputs = operations.ask(&task.host).await?.into_iter();
        let mut found = map! {
            "gather_subset" => names.into_iter().collect::<Value>(),
            "gather_network_resources" => Vec::<Value>::new(),
        };
        for (_, commands, collect) in wanted {
            let mut own = outputs.by_ref().take(commands.len());
            found.extend(collect(&own.next().unwrap_or_default(), &own.next().unwrap_or_default()));
        }
        let mut facts: Map =
            found.into_iter().map(|(name, value)| (format!("ansible_net_{name}"), value)).collect();
        facts.set("ansible_network_resources", Map::new());
        Ok(Outcome::facts(facts).into())
    }
}

impl VyosFacts {
    /// The error is a name that is unknown.
    fn subsets(&self) -> Result<BTreeSet<&'static str>, &str> {
        let all = SUBSETS.map(|subset| subset.0);
        let (mut named, mut left_out) = (BTreeSet::new(), BTreeSet::new());
        for written in &self.gather_subset {
            let name = written.trim_start_matches('!');
            let meant = all.iter().filter(|known| {
                ["all", **known].contains(&name) || (name, **known) == ("min", "default")
            });
            let meant: Vec<&str> = meant.copied().collect();
            if meant.is_empty() {
                return Err(written);
            }
            if written.starts_with('!') { left_out.extend(meant) } else { named.extend(meant) }
        }
        let is_wanted =
            |name: &&str| (named.is_empty() || named.contains(name)) && !left_out.contains(name);
        Ok(all.into_iter().filter(is_wanted).chain(["default"]).collect())
    }
}

/// What follows `label:` on a line.
fn field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let value = |line: &'a str| line.trim_start().strip_prefix(label)?.strip_prefix(':');
    text.lines().find_map(value).map(str::trim).filter(|value| !value.is_empty())
}

fn basics(version: &str, host_name: &str) -> Map {
    // The collection keeps only the first word.
    let word = |label: &str| {
        let value =
            field(version, &format!("Hardware {label}")).or(field(version, &format!("HW {label}")));
        value.and_then(|value| value.split(' ').next())
    };
    map! {
    "system" => "vyos",
    "api" => "cliconf",
    "hostname" => host_name,
    "version" => field(version, "Version"),
    "model" => word("model"),
    "serialnum" => word("S/N"),
    }
}

fn configuration(commands: &str, revisions: &str) -> Map {
    lines::hide_secrets(commands);
    let mut commits: Vec<Map> = Vec::new();
    for line in revisions.lines() {
        match (&line.split_whitespace().collect::<Vec<_>>()[..], commits.last_mut()) {
            ([number, date, time, "by", by, "via", via], _) => commits.push(map! {
                "revision" => *number,
                // With the space that the collection leaves.
            "datetime" => format!("{date} {time} "),
                "by" => *by,
                "via" => *via,
                "comment" => Value::Null,
            }),
            ([_, ..], Some(last)) => last.set("comment", line.trim()),
            _ => {}
        }
    }
    map! { "config" => vec![commands, revisions], "commits" => commits }
}

fn neighbors(detail: &str, _: &str) -> Map {
    let mut by_interface = indexmap::IndexMap::<_, Vec<_>>::new();
    for entry in detail.split("Interface:").skip(1) {
        let interface = entry.split([',', '\n']).next().unwrap_or_default().trim();
        let neighbor =
            map! { "host" => field(entry, "SysName"), "port" => field(entry, "PortDescr") };
        by_interface.entry(interface).or_default().push(neighbor);
    }
    map! { "neighbors" => by_interface.into_iter().collect::<Map>() }
}
