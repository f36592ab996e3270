//! `gather_subset`: which collectors run.

use std::collections::BTreeSet;

use converge_lang::Diagnostic;

use super::collector::{self, Collector};

/// What is gathered unless `!min` is given.
const MINIMUM: &str = "apparmor caps cmdline date_time distribution dns env fips local lsb pkg_mgr \
    platform python selinux service_mgr ssh_pub_keys user";

/// The other names by which a subset can be asked for.
const ALIASES: &[(&str, &str)] = &[
    ("caps", "system_capabilities system_capabilities_enforced"),
    ("chroot", "is_chroot"),
    (
        "distribution",
        "distribution_major_version distribution_release distribution_version os_family",
    ),
    ("hardware", "devices mounts processor processor_cores processor_count"),
    ("network", "all_ipv4_addresses all_ipv6_addresses default_ipv4 default_ipv6 interfaces"),
    ("platform", "architecture kernel kernel_version machine machine_id python_version system"),
    (
        "ssh_pub_keys",
        "ssh_host_key_dsa_public ssh_host_key_ecdsa_public ssh_host_key_ed25519_public \
         ssh_host_key_rsa_public ssh_host_pub_keys",
    ),
    (
        "user",
        "effective_group_ids effective_user_id real_user_id user_dir user_gecos user_gid user_id \
         user_shell user_uid",
    ),
    (
        "virtual",
        "virtualization_role virtualization_tech_guest virtualization_tech_host virtualization_type",
    ),
];

/// Subsets that bring others with them, even if those were excluded.
const NEEDS: &[(&str, &str)] = &[
    ("hardware", "platform"),
    ("network", "platform distribution"),
    ("pkg_mgr", "distribution"),
    ("service_mgr", "platform distribution"),
];

pub fn select(written: &[String]) -> Result<Vec<&'static Collector>, Diagnostic> {
    let everything: BTreeSet<_> = collector::all().map(|collector| collector.subset).collect();
    let minimum: BTreeSet<_> = MINIMUM.split_whitespace().collect();
    let mut chosen = if written.is_empty() { everything.clone() } else { minimum.clone() };
    let (mut named, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    for name in written.iter().map(|name| name.trim()) {
        match (name, name.strip_prefix('!')) {
            ("min", _) => {}
            ("all", _) => chosen.extend(&everything),
            (_, Some("min")) => excluded.extend(&minimum),
            (_, Some("all")) => excluded.extend(everything.difference(&minimum)),
            (_, Some(subset)) => excluded.extend([subset]),
            _ => named.extend([resolve(name, &everything)?]),
        }
    }
    let mut chosen: BTreeSet<_> = chosen.difference(&excluded).copied().chain(named).collect();
    for (subset, needs) in NEEDS {
        if chosen.contains(subset) {
            chosen.extend(needs.split_whitespace());
        }
    }
    Ok(collector::all().filter(|collector| chosen.contains(collector.subset)).collect())
}

fn resolve<'a>(name: &str, everything: &BTreeSet<&'a str>) -> Result<&'a str, Diagnostic> {
    let aliased = ALIASES.iter().find(|(_, names)| names.split_whitespace().any(|n| n == name));
    everything.get(name).copied().or(aliased.map(|entry| entry.0)).ok_or_else(|| {
        let known = Vec::from_iter(everything.iter().copied()).join(", ");
        Diagnostic::invalid(format!("Bad subset '{name}' in `gather_subset`"))
            .suggest(name, everything)
            .hint(format!("the subsets are all, min, {known}"))
    })
}
