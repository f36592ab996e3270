//! Security modules, capabilities and the SSH server's public keys.

use crate::facts::collector::{Call, Collector, field, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const APPARMOR_FOLDER: &str = "/sys/kernel/security/apparmor";
const FIPS_SWITCH: &str = "/proc/sys/crypto/fips_enabled";
const CAPSH: Call = Call::Program("capsh --print");

pub const APPARMOR: Collector = Collector::new("apparmor", |host| {
    let status = if host.exists(APPARMOR_FOLDER) { "enabled" } else { "disabled" };
    map! { "apparmor" => map! { "status" => status } }
})
.paths(APPARMOR_FOLDER);
pub const FIPS: Collector =
    Collector::new("fips", |host| map! { "fips" => host.text(FIPS_SWITCH) == "1" })
        .files(FIPS_SWITCH);
pub const SELINUX: Collector = Collector::new("selinux", selinux)
    .files("/sys/fs/selinux/enforce /sys/fs/selinux/policyvers /etc/selinux/config");
pub const CAPABILITIES: Collector = Collector::new("caps", capabilities).commands(&[CAPSH]);
pub const HOST_KEYS: Collector =
    Collector::new("ssh_pub_keys", host_keys).files("/etc/ssh/ssh_host_*_key.pub");

fn selinux(host: &Snapshot) -> Map {
    let configured = |key| field(host.text("/etc/selinux/config"), '=', key).unwrap_or("unknown");
    let state = match host.value("/sys/fs/selinux/enforce") {
        Some(enforce) if host.exists("/etc/selinux/config") => map! {
            "status" => "enabled",
            "policyvers" => host.number("/sys/fs/selinux/policyvers"),
            "config_mode" => configured("SELINUX"),
            "mode" => if enforce == "1" { "enforcing" } else { "permissive" },
            "type" => configured("SELINUXTYPE"),
        },
        _ => map! { "status" => "disabled" },
    };
    map! { "selinux" => state, "selinux_python_present" => true }
}

fn capabilities(host: &Snapshot) -> Map {
    let (enforced, list): (_, Value) = match field(host.output(CAPSH), ':', "Current") {
        None => ("N/A", "N/A".into()),
        Some("=ep") => ("False", Vec::<Value>::new().into()),
        Some(current) => {
            let listed = current.split('=').nth(1).unwrap_or_default();
            ("True", listed.split(',').map(str::trim).collect())
        }
    };
    map! { "system_capabilities_enforced" => enforced, "system_capabilities" => list }
}

fn host_keys(host: &Snapshot) -> Map {
    let mut facts = Map::new();
    for algorithm in ["dsa", "rsa", "ecdsa", "ed25519"] {
        let line = host.text(&format!("/etc/ssh/ssh_host_{algorithm}_key.pub"));
        if let [kind, key, ..] = words(line)[..] {
            facts.set(format!("ssh_host_key_{algorithm}_public"), key);
            facts.set(format!("ssh_host_key_{algorithm}_public_keytype"), kind);
        }
    }
    facts
}
