//! Which package manager and which service manager the host has.

use crate::facts::collector::{Call, Collector, base_name};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const SYSTEMD_VERSION: Call = Call::Program("systemctl --version");

pub const PACKAGES: Collector = Collector::new("pkg_mgr", packages).paths(
    "/usr/bin/apt-get /usr/bin/dnf /usr/bin/dnf5 /usr/bin/microdnf /usr/bin/yum /usr/bin/zypper \
     /usr/bin/pacman /sbin/apk /bin/opkg /usr/bin/emerge /usr/bin/xbps-install /run/ostree-booted",
);
pub const SERVICES: Collector = Collector::new("service_mgr", services)
    .files("/proc/1/comm")
    .paths("/run/systemd/system /sbin/init /sbin/openrc /etc/init.d /etc/dinit.d");
pub const SYSTEMD: Collector =
    Collector::new("systemd", systemd).paths("/run/systemd/system").commands(&[SYSTEMD_VERSION]);

/// The first that is present wins, unless the distribution's family has one of its own.
const PACKAGE_MANAGERS: &[(&str, &str, &str)] = &[
    ("/usr/bin/apt-get", "apt", "Debian"),
    ("/usr/bin/zypper", "zypper", "Suse"),
    ("/run/ostree-booted", "atomic_container", "RedHat"),
    ("/usr/bin/dnf", "dnf", "RedHat"),
    ("/usr/bin/dnf5", "dnf5", "RedHat"),
    ("/usr/bin/microdnf", "dnf", "RedHat"),
    ("/usr/bin/yum", "yum", "RedHat"),
    ("/usr/bin/pacman", "pacman", "Archlinux"),
    ("/sbin/apk", "apk", "Alpine"),
    ("/bin/opkg", "opkg", "OpenWrt"),
    ("/usr/bin/emerge", "portage", "Gentoo"),
    ("/usr/bin/xbps-install", "xbps", "Void"),
];

fn packages(host: &Snapshot) -> Map {
    let distribution = (super::distribution::DISTRIBUTION.collect)(host);
    let family = distribution.get("os_family").and_then(Value::as_str);
    let mut present = PACKAGE_MANAGERS.iter().filter(|entry| host.exists(entry.0));
    let name = match present.clone().find(|entry| Some(entry.2) == family).or(present.next()) {
        Some((path, ..)) if host.link(path).map(base_name) == Some("dnf5") => "dnf5",
        Some((_, name, _)) => name,
        None => "unknown",
    };
    map! { "pkg_mgr" => name }
}

fn services(host: &Snapshot) -> Map {
    let name = match host.text("/proc/1/comm") {
        "procd" => "openwrt_init",
        "runit-init" => "runit",
        "svscan" => "svc",
        "openrc-init" => "openrc",
        // `init` could be anything, and a shell is a container's command.
        first if !["", "init"].contains(&first) && !first.ends_with("sh") => first,
        _ if host.exists("/run/systemd/system") => "systemd",
        _ if host.exists("/sbin/openrc") => "openrc",
        _ if host.link("/sbin/init").map(base_name) == Some("systemd") => "systemd",
        _ if host.exists("/etc/init.d") => "sysvinit",
        _ if host.exists("/etc/dinit.d") => "dinit",
        _ => "service",
    };
    map! { "service_mgr" => name }
}

fn systemd(host: &Snapshot) -> Map {
    let mut lines = host.output(SYSTEMD_VERSION).lines();
    let version = lines.next().and_then(|line| line.split(' ').nth(1)?.parse::<u32>().ok());
    let version = version.filter(|_| host.exists("/run/systemd/system"));
    let about = version.map(|version| map! { "features" => lines.next(), "version" => version });
    about.map(|about| map! { "systemd" => about }).unwrap_or_default()
}
