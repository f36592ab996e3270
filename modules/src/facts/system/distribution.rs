//! The distribution, from `os-release` and the files that say more than it does.

use crate::facts::collector::{Call, Collector, field};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const OS_RELEASE: &str = "/etc/os-release";
const RED_HAT_RELEASE: &str = "/etc/redhat-release";
const UNKNOWN: &str = "NA";
const LSB_RELEASE: Call = Call::Program("lsb_release -a");

pub const DISTRIBUTION: Collector = Collector::new("distribution", distribution).files(
    "/etc/os-release /usr/lib/os-release /etc/debian_version /etc/redhat-release \
     /etc/alpine-release /etc/arch-release",
);
pub const LSB: Collector =
    Collector::new("lsb", lsb).files("/etc/lsb-release").commands(&[LSB_RELEASE]);

/// `ID`, then the distribution's name, its family and the variety of its release file.
const KNOWN: &[(&str, &str, &str, &str)] = &[
    ("almalinux", "AlmaLinux", "RedHat", "RedHat"),
    ("alpine", "Alpine", "Alpine", "Alpine"),
    ("amzn", "Amazon", "RedHat", "Amazon"),
    ("arch", "Archlinux", "Archlinux", "Archlinux"),
    ("centos", "CentOS", "RedHat", "RedHat"),
    ("debian", "Debian", "Debian", "Debian"),
    ("devuan", "Devuan", "Debian", "Debian"),
    ("fedora", "Fedora", "RedHat", "RedHat"),
    ("kali", "Kali", "Debian", "Debian"),
    ("linuxmint", "Linux Mint", "Debian", "Debian"),
    ("ol", "OracleLinux", "RedHat", "OracleLinux"),
    ("opensuse-leap", "openSUSE Leap", "Suse", "SUSE"),
    ("opensuse-tumbleweed", "openSUSE Tumbleweed", "Suse", "SUSE"),
    ("raspbian", "Debian", "Debian", "Debian"),
    ("rhel", "RedHat", "RedHat", "RedHat"),
    ("rocky", "Rocky", "RedHat", "RedHat"),
    ("sles", "SLES", "Suse", "SUSE"),
    ("ubuntu", "Ubuntu", "Debian", "Debian"),
];

struct Release<'a> {
    name: &'a str,
    family: &'a str,
    variety: &'a str,
    path: &'a str,
    version: &'a str,
    minor_version: Option<&'a str>,
    code_name: &'a str,
    search_string: Option<&'a str>,
}

fn distribution(host: &Snapshot) -> Map {
    let text = host.value(OS_RELEASE).unwrap_or(host.text("/usr/lib/os-release"));
    let id = if host.exists("/etc/arch-release") { Some("arch") } else { field(text, '=', "ID") };
    let mut release = Release::new(id.unwrap_or_default(), text);
    release.refine(id.unwrap_or_default(), host);
    let mut facts = map! {
        "distribution" => release.name,
        "distribution_release" => release.code_name,
        "distribution_version" => release.version,
        "distribution_major_version" => part(release.version, 0),
        "distribution_file_path" => release.path,
        "distribution_file_variety" => release.variety,
        "os_family" => release.family,
    };
    let optional = [
        ("distribution_file_parsed", (id != Some("arch")).then_some(true.into())),
        ("distribution_minor_version", release.minor_version.map(Value::from)),
        ("distribution_file_search_string", release.search_string.map(Value::from)),
    ];
    facts.extend(optional.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
    facts
}

impl<'a> Release<'a> {
    fn new(id: &str, os_release: &'a str) -> Self {
        let get = |key| field(os_release, '=', key);
        let known = |id: &str| KNOWN.iter().find(|entry| entry.0 == id);
        let name = known(id).map(|entry| entry.1).or(get("NAME")).unwrap_or(UNKNOWN);
        let relative = get("ID_LIKE").unwrap_or_default().split_whitespace().find_map(known);
        let bracketed = || Some(get("VERSION")?.split_once('(')?.1.trim_end_matches(')'));
        Self {
            name,
            family: known(id).or(relative).map_or(name, |entry| entry.2),
            variety: known(id).map_or(UNKNOWN, |entry| entry.3),
            path: OS_RELEASE,
            version: get("VERSION_ID").unwrap_or(UNKNOWN),
            minor_version: None,
            code_name: get("VERSION_CODENAME").or_else(bracketed).unwrap_or(UNKNOWN),
            search_string: None,
        }
    }

    fn refine(&mut self, id: &str, host: &'a Snapshot) {
        let red_hat = host.text(RED_HAT_RELEASE);
        if self.family == "RedHat" && !red_hat.is_empty() {
            (self.path, self.variety) = (RED_HAT_RELEASE, "RedHat");
        }
        match id {
            "debian" | "raspbian" => {
                let exact = host.value("/etc/debian_version");
                self.minor_version = exact.and_then(|exact| part(exact, 1));
                self.version = exact.filter(|_| id == "debian").unwrap_or(self.version);
            }
            "centos" if red_hat.contains("Stream") => {
                (self.path, self.variety) = ("/etc/centos-release", "CentOS");
                self.code_name = "Stream";
            }
            "centos" => self.version = major_and_minor(red_hat).unwrap_or(self.version),
            "rhel" => self.search_string = Some("Red Hat"),
            "ol" => {
                (self.path, self.variety) = ("/etc/oracle-release", "OracleLinux");
                self.search_string = Some("Oracle Linux");
            }
            "amzn" => self.minor_version = part(self.version, 1).or(Some(UNKNOWN)),
            "opensuse-tumbleweed" => self.code_name = "",
            "opensuse-leap" | "sles" => self.code_name = part(self.version, 1).unwrap_or("0"),
            "alpine" => {
                self.path = "/etc/alpine-release";
                self.version = host.value(self.path).unwrap_or(self.version);
            }
            "arch" => self.path = "/etc/arch-release",
            _ => {}
        }
    }
}

fn part(version: &str, index: usize) -> Option<&str> {
    version.split('.').nth(index)
}

/// `7.9` from `CentOS Linux release 7.9.2009 (Core)`.
fn major_and_minor(line: &str) -> Option<&str> {
    let version = line.split_once("release ")?.1.split(' ').next()?;
    version.get(..version.match_indices('.').nth(1).map_or(version.len(), |(at, _)| at))
}

fn lsb(host: &Snapshot) -> Map {
    let names = [
        ("id", "Distributor ID", "DISTRIB_ID"),
        ("description", "Description", "DISTRIB_DESCRIPTION"),
        ("release", "Release", "DISTRIB_RELEASE"),
        ("codename", "Codename", "DISTRIB_CODENAME"),
    ];
    let value = |printed, written| {
        field(host.output(LSB_RELEASE), ':', printed)
            .or_else(|| field(host.text("/etc/lsb-release"), '=', written))
    };
    let mut lsb: Map =
        names.iter().filter_map(|&(name, a, b)| Some((name, value(a, b)?))).collect();
    if let Some(release) = value("Release", "DISTRIB_RELEASE") {
        lsb.set("major_release", part(release, 0));
    }
    map! { "lsb" => lsb }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line holds a host's release files and the facts that Ansible found with them in place.
    #[test]
    fn distributions_are_named_as_ansible_names_them() {
        for line in include_str!("distributions.jsonl").lines() {
            let case = converge_lang::json::parse(line).unwrap();
            let files = case.get("files").unwrap().as_map().unwrap().iter();
            let host = files.fold(Snapshot::default(), |host, (path, text)| {
                host.with_file(&format!("/{path}"), &text.to_string())
            });
            let facts = distribution(&host).into_iter().map(|(k, v)| (format!("ansible_{k}"), v));
            assert_eq!(&facts.collect::<Map>(), case.get("facts").unwrap().as_map().unwrap());
        }
    }
}
