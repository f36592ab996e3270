//! The connections, become methods and strategies that there are, by their names.

use converge_connect::BecomeMethod;
use converge_contract::{Declaration, OnRouter};
use converge_lang::{Diagnostic, Kind, Result, Span, Warnings};

use super::catalogue::core_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Local,
    Ssh,
    Guest(GuestKind),
    /// SSH to a router, for the modules that know routers. It has no `become`.
    NetworkCli,
}

/// A connection that only wraps a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GuestKind {
    Docker,
    Podman,
    Incus,
    Lxd,
    Chroot,
    Pod,
    ProxmoxContainer,
}

/// Each with the collections that have had it.
const GUESTS: [(GuestKind, &str, &[&str]); 7] = [
    (GuestKind::Docker, "docker", &["community.docker"]),
    (GuestKind::Podman, "podman", &["containers.podman"]),
    (GuestKind::Incus, "incus", &["community.general"]),
    (GuestKind::Lxd, "lxd", &["community.general"]),
    (GuestKind::Chroot, "chroot", &["community.general"]),
    (GuestKind::Pod, "kubectl", &["kubernetes.core"]),
    (
        GuestKind::ProxmoxContainer,
        "proxmox_pct_remote",
        &["community.proxmox", "community.general"],
    ),
];

impl GuestKind {
    fn named(name: &str) -> Option<Self> {
        let (collection, short) = name.rsplit_once('.').unwrap_or(("", name));
        let (kind, _, homes) = GUESTS.iter().find(|(_, known, _)| *known == short)?;
        (collection.is_empty() || homes.contains(&collection)).then_some(*kind)
    }
}

impl Transport {
    pub fn named(name: &str) -> Result<Self> {
        match core_name(name) {
            "local" => Ok(Self::Local),
            "ssh" | "smart" | "paramiko" | "paramiko_ssh" => Ok(Self::Ssh),

            "network_cli" | "ansible.netcommon.network_cli" => Ok(Self::NetworkCli),
            other => GuestKind::named(other).map(Self::Guest).ok_or_else(|| {
                let guests = GUESTS.map(|(_, name, _)| name).join("`, `");
                unsupported("connection", name)
                    .hint(format!("use `ssh`, `local`, `{guests}` or, for VyOS, `network_cli`"))
            }),
        }
    }

    /// What `network_cli` comes to for a module. Ansible runs all but the router's own on the
    /// controller. That is kept where playbooks count on it, as for a report's file, and refused where
    /// it would do to the controller what was meant for a host, as a command or a package would.
    pub fn of_router(system: Option<&str>, module: &Declaration) -> Result<Self> {
        let lacking =
            || Diagnostic::invalid("`network_cli` needs a network system").hint(ONLY_VYOS);
        check_network_system(system.ok_or_else(lacking)?)?;
        let hint = "use `vyos_config` or `vyos_command`; `delegate_to: localhost` runs it on the \
                    controller, and the variable `ansible_connection: ssh` on the router's Linux";
        let refusal = "this module cannot run on a `network_cli` host";
        match module.about.on_router {
            Some(OnRouter::Itself) => Ok(Self::Ssh),
            Some(OnRouter::Controller) => Ok(Self::Local),
            None => Err(Diagnostic::new(Kind::Unsupported, refusal).hint(hint)),
        }
    }
}

const ONLY_VYOS: &str = "set `ansible_network_os: vyos.vyos.vyos`; converge knows no other";

pub(crate) fn check_network_system(name: &str) -> Result<()> {
    match name {
        "vyos" | "vyos.vyos.vyos" => Ok(()),
        _ => Err(unsupported("network system", name).hint(ONLY_VYOS)),
    }
}

pub fn become_method(name: &str) -> Result<BecomeMethod> {
    match core_name(name) {
        "sudo" => Ok(BecomeMethod::Sudo),
        "su" => Ok(BecomeMethod::Su),
        "doas" | "community.general.doas" => Ok(BecomeMethod::Doas),
        _ => Err(unsupported("become method", name).hint("use `sudo`, `su` or `doas`")),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Linear,
    Free,
    HostPinned,
}

impl Strategy {
    pub fn named(name: &str, span: &Span, warnings: &Warnings) -> Result<Self> {
        // Mitogen's strategies only make the plain ones faster.
        match name.rsplit('.').next().unwrap_or_default().trim_start_matches("mitogen_") {
            "linear" => Ok(Self::Linear),
            "free" => Ok(Self::Free),
            "host_pinned" => Ok(Self::HostPinned),
            "debug" => {
                let warning = "there is no task debugger, so `debug` runs as `linear`";
                warnings.warn(Diagnostic::invalid(warning).at(span));
                Ok(Self::Linear)
            }
            _ => Err(unsupported("strategy", name)
                .at(span)
                .hint("use `linear`, `free` or `host_pinned`")),
        }
    }
}

fn unsupported(what: &str, name: &str) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, format!("the {what} `{name}` is not supported"))
}
