//! The grains of the machine: processors, memory, firmware, disks, and whether it is virtual.

use converge_lang::{Map, Value, map};

use super::survey::{Call, Part, Survey, field};

pub const PART: Part = Part {
    files: "/proc/cpuinfo /proc/meminfo /proc/mdstat /sys/block/* /sys/block/*/queue/rotational \
        /sys/class/dmi/id/bios_* /sys/class/dmi/id/board_name /sys/class/dmi/id/product_* \
        /sys/class/dmi/id/sys_vendor /sys/firmware/efi /sys/firmware/efi/efivars/SecureBoot-* \
        /sys/class/fc_host /.dockerenv /run/.containerenv /proc/xen/capabilities /usr/sbin/lvm /sbin/lvm",
    calls: &[HYPERVISOR, ADAPTERS, VOLUMES],
    grains,
};

const HYPERVISOR: Call = Call("exec systemd-detect-virt", Some("systemd-detect-virt"));
const ADAPTERS: Call = Call("exec lspci -vmm", Some("lspci"));
const VOLUMES: Call =
    Call("vgs --noheadings -o vg_name; exec lvs --noheadings -o vg_name,lv_name", Some("lvm"));

/// Each grain with its file in `/sys/class/dmi/id`.
const FIRMWARE: [(&str, &str); 8] = [
    ("biosversion", "bios_version"),
    ("biosvendor", "bios_vendor"),
    ("biosreleasedate", "bios_date"),
    ("boardname", "board_name"),
    ("productname", "product_name"),
    ("manufacturer", "sys_vendor"),
    ("serialnumber", "product_serial"),
    ("uuid", "product_uuid"),
];

const GPU_VENDORS: [&str; 8] =
    ["nvidia", "amd", "ati", "intel", "cirrus logic", "vmware", "matrox", "aspeed"];

fn grains(host: &Survey) -> Map {
    let processors = host.text("/proc/cpuinfo");
    let about = |keys: [&str; 2]| keys.iter().find_map(|key| field(processors, ':', key));
    let mebibytes = |key| {
        let amount = field(host.text("/proc/meminfo"), ':', key)?;
        Some(amount.split(' ').next()?.parse::<u64>().ok()? / 1024)
    };
    let gpus = gpus(host.output(ADAPTERS));
    let mut secure_boot = host.starting("/sys/firmware/efi/efivars/");
    let mut grains = map! {
        "num_cpus" => processors.lines().filter(|line| line.starts_with("processor")).count(),
        "cpu_model" => about(["model name", "Processor"]).unwrap_or("Unknown"),
        "cpu_flags" => Value::from_iter(about(["flags", "Features"]).unwrap_or_default().split_whitespace()),
        "mem_total" => mebibytes("MemTotal").unwrap_or(0), "swap_total" => mebibytes("SwapTotal").unwrap_or(0),
        "num_gpus" => gpus.len(), "gpus" => gpus, "efi" => host.exists("/sys/firmware/efi"),
        "efi-secure-boot" => secure_boot.any(|(_, value)| value.ends_with('\x01')),
        "fibre_channel_host" => host.exists("/sys/class/fc_host"),
    };
    for (grain, file) in FIRMWARE {
        let path = format!("/sys/class/dmi/id/{file}");
        grains.extend(host.exists(&path).then(|| (grain.into(), host.text(&path).into())));
    }
    let (kind, subtype) = virtuality(host);
    grains.set("virtual", kind);
    grains.extend(subtype.map(|subtype| ("virtual_subtype".into(), subtype.into())));
    grains.extend(storage(host));
    grains
}

fn virtuality(host: &Survey) -> (&str, Option<&str>) {
    let product = host.text("/sys/class/dmi/id/product_name");
    let vendor = host.text("/sys/class/dmi/id/sys_vendor");
    match host.output(HYPERVISOR) {
        kind if kind == "podman" || host.exists("/run/.containerenv") => {
            ("container", Some("Podman"))
        }
        kind if kind == "docker" || host.exists("/.dockerenv") => ("container", Some("Docker")),
        "lxc" | "lxc-libvirt" => ("container", Some("LXC")),
        "amazon" => ("Nitro", Some("Amazon EC2")),
        _ if host.text("/proc/xen/capabilities").contains("control_d") => ("xen", Some("Xen Dom0")),
        _ if product.starts_with("Google") => ("gce", None),
        kind if kind == "vmware" || product.starts_with("VMware") => ("VMware", None),
        kind if kind == "oracle" || product == "VirtualBox" => ("VirtualBox", None),
        "microsoft" => ("VirtualPC", None),
        "parallels" => ("Parallels", None),
        "openvz" => ("openvzve", None),
        "" if vendor == "QEMU" || product.starts_with("KVM") => ("kvm", None),
        "" | "none" => ("physical", None),
        kind => (kind, None),
    }
}

fn gpus(devices: &str) -> Vec<Map> {
    let gpu = |device| {
        let class = field(device, ':', "Class")?.to_lowercase();
        let maker = field(device, ':', "Vendor")?.to_lowercase();
        let names =
            |vendor: &&str| maker.split(['[', ']', '/']).any(|part| part.starts_with(vendor));
        ["vga compatible controller", "3d controller", "display controller"]
            .contains(&&*class)
            .then(|| {
                let vendor = GPU_VENDORS.into_iter().find(names).unwrap_or("unknown");
                map! { "vendor" => vendor, "model" => field(device, ':', "Device") }
            })
    };
    devices.split("\n\n").filter_map(gpu).collect()
}

fn storage(host: &Survey) -> Map {
    let drives = |rotates: &str| -> Value {
        let real = host.starting("/sys/block/").filter(|(_, link)| !link.contains("/virtual/"));
        let fits =
            |name: &&str| host.text(&format!("/sys/block/{name}/queue/rotational")) == rotates;
        real.map(|(name, _)| name).filter(fits).collect()
    };
    let mut grains = map! { "disks" => drives("1"), "ssds" => drives("0") };
    if host.exists("/proc/mdstat") {
        let lines = host.text("/proc/mdstat").lines().filter_map(|line| line.split_once(" : "));
        let mut arrays =
            Vec::from_iter(lines.map(|line| line.0).filter(|name| name.starts_with("md")));
        arrays.sort_unstable();
        grains.set("mdadm", arrays);
    }
    if host.exists("/usr/sbin/lvm") || host.exists("/sbin/lvm") {
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for mut words in host.output(VOLUMES).lines().map(str::split_whitespace) {
            groups.entry(words.next()).or_default().extend(words);
        }
        grains.set("lvm", Map::from_iter(groups));
    }
    grains
}
