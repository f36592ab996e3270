//! The kernel, the machine and its names.

use converge_host::Command;
use converge_host::read::{Probe, Query, Read, Replies};

use super::python::{self, INTERPRETER};
use crate::facts::collector::{Call, Collector, Needs, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const UNAME: Call = Call::Program("uname -snrvm");
/// The names of the address that the host's own name resolves to.
const FIND_NAMES: &str = r#"read -r name </proc/sys/kernel/hostname || name=$(uname -n)
set -- $(exec getent ahosts "$name"); [ $# -gt 0 ] && exec getent hosts "$1""#;
const NAMES: Call = Call::Script(FIND_NAMES, Needs::Nothing);

pub const PLATFORM: Collector = Collector::new("platform", platform)
    .files("/var/lib/dbus/machine-id /etc/machine-id")
    .commands(&[UNAME, NAMES, INTERPRETER]);

fn platform(host: &Snapshot) -> Map {
    let [system, node, kernel, .., machine] = words(host.output(UNAME))[..] else {
        return Map::new();
    };
    // The kernel's version has double spaces in its date.
    let line = host.output(UNAME).trim_end();
    let kernel_version = line.splitn(4, ' ').nth(3).and_then(|rest| rest.strip_suffix(machine));
    let fqdn = qualified_name(host.output(NAMES)).unwrap_or(node);
    let is_old_intel = ["i386", "i486", "i586", "i686", "i86pc"].contains(&machine);
    let is_wide = machine.contains("64") || machine == "s390x";
    let bits = host.shell_bits.unwrap_or(if is_wide { "64" } else { "32" });
    let mut facts = map! {
        "system" => system,
        "kernel" => kernel,
        "kernel_version" => kernel_version.map(str::trim),
        "machine" => machine,
        "architecture" => if is_old_intel { "i386" } else { machine },
        "userspace_bits" => bits,
        "nodename" => node,
        "hostname" => node.split('.').next(),
        "fqdn" => fqdn,
        "domain" => fqdn.split_once('.').map_or("", |(_, domain)| domain),
    };
    if is_old_intel || machine == "x86_64" {
        facts.set("userspace_architecture", if bits == "64" { "x86_64" } else { "i386" });
    }
    if let Some(id) = host.value("/var/lib/dbus/machine-id").or(host.value("/etc/machine-id")) {
        facts.set("machine_id", id.lines().next());
    }
    if let Some(version) = python::version(host) {
        facts.set("python_version", version);
    }
    facts
}

/// The first name with a dot in a line of `getent hosts`, or else the first name.
fn qualified_name(entry: &str) -> Option<&str> {
    let mut names = entry.lines().next()?.split_whitespace().skip(1);
    names.clone().find(|name| name.contains('.')).or(names.next())
}

/// The fact `fqdn` alone.
pub struct QualifiedName;

impl QualifiedName {
    fn probes() -> (Probe, Probe) {
        (Probe(Command::script(FIND_NAMES)), Probe(Command::new(["uname", "-n"])))
    }
}

impl Query for QualifiedName {
    type Answer = String;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        Self::probes().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<String> {
        let (names, node) = Self::probes().answer(replies)?;
        let (names, node) = (names.stdout_text(), node.stdout_text());
        Ok(qualified_name(&names).unwrap_or(node.trim_end()).to_owned())
    }
}
