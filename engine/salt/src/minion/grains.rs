//! Grains: the host's facts under Salt's names, and then those that somebody wrote down.

use converge_host::Command;
use converge_host::read::{Content, Probe};
use converge_lang::{Map, Result, SourceFile, Value, map, yaml};
use converge_run::Request;

use super::{Identity, Minion};
use crate::{data, states};

/// The Salt whose behaviour is followed.
const VERSION: [u32; 2] = [3008, 4];

/// Each grain with the fact that it is.
const FACTS: [(&str, &str); 18] = [
    ("kernel", "system"),
    ("kernelrelease", "kernel"),
    ("kernelversion", "kernel_version"),
    ("cpuarch", "machine"),
    ("nodename", "nodename"),
    ("localhost", "nodename"),
    ("host", "hostname"),
    ("fqdn", "fqdn"),
    ("domain", "domain"),
    ("machine_id", "machine_id"),
    ("init", "service_mgr"),
    ("username", "user_id"),
    ("uid", "user_uid"),
    ("gid", "user_gid"),
    ("shell", "user_shell"),
    ("oscodename", "distribution_release"),
    ("lsb_distrib_codename", "distribution_release"),
    ("path", "env:PATH"),
];

/// Ansible's names for systems and their families, where Salt has another.
const SYSTEMS: [(&str, &str); 3] =
    [("Archlinux", "Arch"), ("SLES", "SUSE"), ("OracleLinux", "OEL")];

const MORE: &str = "dpkg --print-architecture 2>/dev/null || uname -m; getconf _NPROCESSORS_ONLN || echo
    grep MemTotal /proc/meminfo || echo; . /etc/os-release && printf '%s\\n' \"$NAME\" \"$VERSION_ID\"";

impl Minion {
    pub fn load_grains(&mut self, identity: &Identity) -> Result<()> {
        let settings = &self.salt.settings;
        let folder = if settings.is_local { &*settings.folder } else { "/etc/salt".as_ref() };
        let path = |name| {
            std::path::absolute(folder.join(name))
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let saved_id = settings.is_local.then(|| Content(path("minion_id")));
        let (written, saved_id, more) =
            self.read((Content(path("grains")), saved_id, Probe(Command::script(MORE))))?;
        let subsets = map! { "gather_subset" => vec!["!all", "network", "virtual"] };
        let gathered = states::find_module("setup")
            .and_then(|setup| self.host.call(setup, &subsets, Request::default()))
            .and_then(states::succeeded)
            .map_err(|failure| self.explain(&failure))?;
        let facts = gathered.values.get("ansible_facts").cloned().unwrap_or_default();
        let mut grains = from_facts(&facts, &more.stdout_text());

        let text = String::from_utf8_lossy(&written.unwrap_or_default()).into_owned();
        let written = yaml::parse_salt(&SourceFile::new(path("grains"), text))?;
        self.grains = grains.clone().into();
        grains.extend(crate::python::grains(self)?);
        grains.extend(written.expect_map("the grains")?.unrendered());
        grains.extend(identity.grains.clone());
        if settings.is_local {
            grains.extend(settings.values.get("grains").map(data::flattened).unwrap_or_default());
            let saved =
                saved_id.flatten().map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
            let given = settings.text("id").or(saved.filter(|id| !id.is_empty()));
            self.id = given.or(grains.get("fqdn").map(Value::to_string)).unwrap_or_default();
        }
        grains.set("id", &self.id);
        self.grains = grains.into();
        Ok(())
    }
}

fn from_facts(facts: &Value, more: &str) -> Map {
    let fact = |name: &str| {
        data::traverse(facts, &format!("ansible_{name}"), ":").cloned().unwrap_or_default()
    };
    let system = |name: &str| {
        let name = fact(name).to_string();
        SYSTEMS.iter().find(|(known, _)| *known == name).map_or(name, |(_, own)| (*own).to_owned())
    };
    let line = |number| more.lines().nth(number).unwrap_or_default();
    let number = |text: &str| text.split_whitespace().find_map(|word| word.parse::<u64>().ok());
    let (os, full_name, release) = (system("distribution"), line(3), line(4));
    let parts: Vec<_> = release.split('.').filter_map(number).collect();
    let finger = match os.as_str() {
        "Ubuntu" => format!("{os}-{release}"),
        "Debian" => format!("{os}-{}", Value::from(parts.first().copied())),
        _ => format!("{full_name}-{}", Value::from(parts.first().copied())),
    };
    let is_guest = fact("virtualization_role").as_str() == Some("guest");
    let kind = match fact("virtualization_type").to_string() {
        _ if !is_guest => "physical".into(),
        kind if ["docker", "podman", "lxc", "container"].contains(&&*kind) => "container".into(),
        kind => kind,
    };
    let mut grains: Map = FACTS.iter().map(|(grain, name)| (*grain, fact(name))).collect();
    grains.extend(map! {
        "os" => os, "os_family" => system("os_family"), "osfullname" => full_name,
        "lsb_distrib_id" => full_name, "osrelease" => release, "lsb_distrib_release" => release,
        "osmajorrelease" => parts.first().copied(), "osrelease_info" => parts, "osfinger" => finger,
        "osarch" => line(0), "num_cpus" => number(line(1)),
        "mem_total" => number(line(2)).map(|kibibytes| kibibytes / 1024), "virtual" => kind,
        "saltversion" => format!("{}.{}", VERSION[0], VERSION[1]), "saltversioninfo" => VERSION.to_vec(),
    });
    grains.extend(addresses(&fact));
    grains
}

fn addresses(fact: &dyn Fn(&str) -> Value) -> Map {
    let [mut four, mut six, mut both, mut hardware] = [(); 4].map(|()| Map::new());
    for name in data::texts(&fact("interfaces")) {
        let interface = fact(&name.replace(['-', ':'], "_"));
        let of = |keys: &[&str]| -> Vec<Value> {
            let entries =
                keys.iter().filter_map(|key| interface.get(key)).flat_map(Value::one_or_many);
            entries.filter_map(|entry| entry.get("address").cloned()).collect()
        };
        four.set(&name, of(&["ipv4", "ipv4_secondaries"]));
        six.set(&name, of(&["ipv6"]));
        both.set(&name, of(&["ipv4", "ipv4_secondaries", "ipv6"]));
        hardware
            .set(&name, interface.get("macaddress").cloned().unwrap_or("00:00:00:00:00:00".into()));
    }
    let all = |interfaces: &Map, kind: &str, loopback: &str| {
        let found = interfaces.values().flat_map(data::texts).chain(data::texts(&fact(kind)));
        let mut all: Vec<_> = found.chain([loopback.into()]).collect();
        all.sort_by_key(|text| text.parse::<std::net::IpAddr>().ok());
        all.dedup();
        all
    };
    map! {
        "ipv4" => all(&four, "all_ipv4_addresses", "127.0.0.1"), "ipv6" => all(&six, "all_ipv6_addresses", "::1"),
        "ip4_interfaces" => four, "ip6_interfaces" => six, "ip_interfaces" => both,
        "hwaddr_interfaces" => hardware, "ip4_gw" => fact("default_ipv4:gateway"),
    }
}
