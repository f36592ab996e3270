//! The grains that name the distribution and its release.

use converge_lang::{Map, Value, map};

use super::survey::{Call, Part, Survey, field};

pub const PART: Part = Part {
    files: "/etc/os-release /usr/lib/os-release /etc/lsb-release /etc/centos-release",
    calls: &[ARCHITECTURE],
    grains,
};

const ARCHITECTURE: Call = Call("exec dpkg --print-architecture", Some("dpkg"));

/// By their `ID`, the systems whose `os` does not follow from their `NAME`.
const NAMES: [(&str, &str); 6] = [
    ("rhel", "RedHat"),
    ("ol", "OEL"),
    ("sles", "SUSE"),
    ("sles_sap", "SUSE"),
    ("linuxmint", "Mint"),
    ("pop", "Pop"),
];

/// A system that is not listed is a family of its own.
const FAMILIES: [(&str, &str); 4] = [
    ("Debian", "debian ubuntu raspbian linuxmint pop kali devuan elementary neon cumulus-linux"),
    (
        "RedHat",
        "rhel centos rocky almalinux ol fedora amzn photon scientific cloudlinux xenenterprise",
    ),
    ("Suse", "sles sles_sap sled sle-micro opensuse opensuse-leap opensuse-tumbleweed"),
    ("Arch", "arch archarm manjaro endeavouros"),
];

fn grains(host: &Survey) -> Map {
    let path =
        if host.exists("/etc/os-release") { "/etc/os-release" } else { "/usr/lib/os-release" };
    let get = |key: &str| field(host.text(path), '=', key).filter(|value| !value.is_empty());
    let (id, name) = (get("ID").unwrap_or("linux"), get("NAME").unwrap_or("Linux"));
    let is_suse = get("CPE_NAME").is_some_and(|cpe| cpe.contains("suse:"));
    let known = NAMES.iter().find(|(known, _)| *known == id).map(|(_, os)| *os);
    let os = if is_suse { "SUSE" } else { known.unwrap_or(short_name(name)) };
    let family = FAMILIES.iter().find(|(_, ids)| ids.split(' ').any(|known| known == id));
    let family = family.map_or(os, |(family, _)| family);
    let full_name = if is_suse && id == "opensuse-leap" { "Leap" } else { name };
    let codename = get("VERSION_CODENAME").or(get("PRETTY_NAME")).unwrap_or_default();
    let is_bracketed = ["rhel", "rocky", "almalinux"].contains(&id);
    let nickname = codename.split(['(', ')']).nth(1).filter(|_| is_bracketed);
    let mut grains = map! {
        "os" => os, "os_family" => family, "oscodename" => nickname.unwrap_or(codename),
        "osfullname" => full_name, "lsb_distrib_id" => name,
        "lsb_distrib_codename" => nickname.filter(|_| id != "rhel").unwrap_or(codename),
        "osarch" => if family == "Debian" { host.output(ARCHITECTURE) } else { super::system::machine(host) },
    };
    let version = field(host.text(path), '=', "VERSION_ID");
    grains.extend(version.map(|version| ("lsb_distrib_release".into(), version.into())));
    let mut words = host.text("/etc/centos-release").split(' ').filter(|_| id == "centos");
    let release = words.find(|word| word.contains('.')).or(version);
    grains.extend(releases(os, full_name, release.unwrap_or_default()));
    let description = field(host.text("/etc/lsb-release"), '=', "DISTRIB_DESCRIPTION");
    grains.extend(description.map(|text| ("lsb_distrib_description".into(), text.into())));
    grains
}

fn short_name(name: &str) -> &str {
    name.trim_end_matches(" GNU/Linux").trim_end_matches(" Linux")
}

fn releases(os: &str, full_name: &str, release: &str) -> Map {
    if release.is_empty() {
        return map! { "osrelease" => "" };
    }
    let part = |text: &str| text.parse().map_or(text.into(), Value::Int);
    let major = release.split('.').next().unwrap_or_default();
    let finger = match os {
        "Ubuntu" | "Pop" | "NixOS" => format!("{full_name}-{release}"),
        "Debian" | "Raspbian" => format!("{os}-{major}"),
        _ => format!("{full_name}-{major}"),
    };
    map! {
        "osrelease" => release, "osrelease_info" => Value::tuple(release.split('.').map(part)),
        "osmajorrelease" => part(major), "osfinger" => finger,
    }
}
