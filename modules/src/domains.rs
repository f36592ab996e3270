//! The parts of a host that modules say they work on.

use converge_contract::Domain;

/// With the accounts that own them.
pub const FILES: Domain =
    Domain { name: "files", reads_overlay: true, minds_absence: true, ..Domain::OTHER };

pub const FACTS: Domain = Domain { name: "facts", has_steady_facts: true, ..Domain::OTHER };

pub const CONTAINERS: Domain = Domain {
    name: "containers",
    is_coherent: true,
    starts_things: true,
    needs_server: true,
    configuration: &["docker", "/containerd"],
    ..Domain::OTHER
};

pub const KERNEL: Domain = Domain {
    name: "kernel",
    is_coherent: true,
    starts_things: true,
    configuration: &["/modprobe.d", "/modules"],
    ..Domain::OTHER
};

pub const KUBERNETES: Domain = Domain {
    name: "kubernetes",
    is_coherent: true,
    needs_server: true,
    configuration: &["kube", "helm", "/rancher"],
    ..Domain::OTHER
};

pub const NETWORK: Domain = Domain {
    name: "network",
    needs_server: true,
    configuration: &["/etc/hosts", "/resolv.conf", "ssl", "cert", "ssh", "netrc", "gitconfig"],
    ..Domain::OTHER
};

pub const PACKAGES: Domain = Domain {
    name: "packages",
    is_coherent: true,
    installs: true,
    has_steady_facts: true,
    configuration: &["/apt", "/apk", "/dnf", "/yum", "/pacman", "/pki", "keyrings", "pip.conf"],
    ..Domain::OTHER
};

pub const ROUTER: Domain = Domain { name: "router", is_coherent: true, ..Domain::OTHER };

pub const SECRETS: Domain =
    Domain { name: "secrets", is_coherent: true, needs_server: true, ..Domain::OTHER };

pub const SERVICES: Domain = Domain {
    name: "services",
    starts_things: true,
    minds_absence: true,
    configuration: &["/systemd", "/init.d"],
    ..Domain::OTHER
};

pub const STORAGE: Domain = Domain {
    name: "storage",
    is_coherent: true,
    starts_things: true,
    needs_server: true,
    configuration: &["/lvm", "/fstab"],
    ..Domain::OTHER
};
