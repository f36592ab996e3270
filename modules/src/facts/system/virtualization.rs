//! Whether the host is a container, a virtual machine or a hypervisor.

use indexmap::IndexSet;

use crate::facts::collector::Collector;
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const VIRTUALIZATION: Collector = Collector::new("virtual", virtualization)
    .files(
        "/proc/1/cgroup /proc/1/environ /run/systemd/container /proc/xen/capabilities \
         /proc/modules /proc/cpuinfo /sys/class/dmi/id/product_name /sys/class/dmi/id/sys_vendor \
         /sys/class/dmi/id/bios_vendor",
    )
    .paths("/.dockerenv /proc/vz /proc/bc /proc/lve /proc/xen /dev/kvm");

/// A firmware field, how its text starts, and the hypervisor that this gives away.
const FIRMWARE: &[(&str, &str, &str)] = &[
    ("product_name", "KVM", "kvm"),
    ("product_name", "Bochs", "kvm"),
    ("product_name", "AHV", "kvm"),
    ("sys_vendor", "oVirt", "oVirt"),
    ("product_name", "RHEV", "RHEV"),
    ("product_name", "VMware", "VMware"),
    ("product_name", "OpenStack", "openstack"),
    ("bios_vendor", "Xen", "xen"),
    ("bios_vendor", "innotek GmbH", "virtualbox"),
    ("bios_vendor", "Amazon EC2", "kvm"),
    ("bios_vendor", "DigitalOcean", "kvm"),
    ("bios_vendor", "Hetzner", "kvm"),
    ("sys_vendor", "QEMU", "kvm"),
    ("sys_vendor", "Amazon EC2", "kvm"),
    ("sys_vendor", "DigitalOcean", "kvm"),
    ("sys_vendor", "Google", "kvm"),
    ("sys_vendor", "Scaleway", "kvm"),
    ("sys_vendor", "Nutanix", "kvm"),
    ("sys_vendor", "KubeVirt", "KubeVirt"),
    ("sys_vendor", "Microsoft Corporation", "VirtualPC"),
    ("sys_vendor", "Parallels", "parallels"),
    ("sys_vendor", "OpenStack Foundation", "openstack"),
];

/// The innermost layer gives the type: a container, then a virtual machine, then a hypervisor.
fn virtualization(host: &Snapshot) -> Map {
    let mut guest = containers(host);
    guest.extend((!guest.is_empty()).then_some("container"));
    guest.extend(machines(host));
    let hosted = hypervisors(host);
    let (kind, role) = match (guest.first(), hosted.first()) {
        (Some(kind), _) => (*kind, "guest"),
        (None, Some(kind)) => (*kind, "host"),
        (None, None) => ("NA", "NA"),
    };
    map! {
        "virtualization_type" => kind,
        "virtualization_role" => role,
        "virtualization_tech_guest" => guest.into_iter().collect::<Value>(),
        "virtualization_tech_host" => hosted,
    }
}

fn containers(host: &Snapshot) -> IndexSet<&str> {
    let in_group = |marks: &[&str]| marks.iter().any(|m| host.text("/proc/1/cgroup").contains(m));
    let declared =
        host.text("/proc/1/environ").split('\0').find_map(|v| v.strip_prefix("container="));
    let is_openvz =
        host.exists("/proc/vz") && !host.exists("/proc/lve") && !host.exists("/proc/bc");
    let signs = [
        in_group(&["/docker/", "/docker-"]).then_some("docker"),
        in_group(&["/lxc/", "/machine.slice/machine-lxc"]).then_some("lxc"),
        in_group(&["/system.slice/containerd.service"]).then_some("containerd"),
        declared.map(|kind| match kind {
            "lxc" | "lxc-libvirt" => "lxc",
            "podman" => "podman",
            _ => "container",
        }),
        is_openvz.then_some("openvz"),
        host.value("/run/systemd/container"),
        host.exists("/.dockerenv").then_some("docker"),
    ];
    signs.into_iter().flatten().collect()
}

fn machines(host: &Snapshot) -> impl Iterator<Item = &str> {
    let firmware = FIRMWARE.iter().filter(|(field, start, _)| {
        host.text(&format!("/sys/class/dmi/id/{field}")).starts_with(start)
    });
    let xen = (host.exists("/proc/xen") && !controls_xen(host)).then_some("xen");
    let is_kvm =
        host.text("/proc/cpuinfo").contains("QEMU Virtual CPU") || has_module(host, "virtio");
    xen.into_iter().chain(firmware.map(|entry| entry.2)).chain(is_kvm.then_some("kvm"))
}

fn hypervisors(host: &Snapshot) -> Vec<&str> {
    let signs = [
        ("openvz", host.exists("/proc/vz") && host.exists("/proc/bc")),
        ("xen", controls_xen(host)),
        ("kvm", has_module(host, "kvm") || host.exists("/dev/kvm")),
        ("virtualbox", has_module(host, "vboxdrv")),
    ];
    signs.into_iter().filter_map(|(kind, is_shown)| is_shown.then_some(kind)).collect()
}

fn controls_xen(host: &Snapshot) -> bool {
    host.text("/proc/xen/capabilities").contains("control_d")
}

fn has_module(host: &Snapshot, name: &str) -> bool {
    host.text("/proc/modules").lines().any(|line| line.split(' ').next() == Some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_layer_gives_the_type() {
        let kind = |host: &Snapshot| {
            let facts = virtualization(host);
            format!("{} {}", facts["virtualization_type"], facts["virtualization_role"])
        };
        assert_eq!(kind(&Snapshot::default()), "NA NA");
        let hypervisor = Snapshot::default().with_file("/proc/modules", "kvm 1 0 - Live 0x0\n");
        assert_eq!(kind(&hypervisor), "kvm host");
        let machine = hypervisor.with_file("/sys/class/dmi/id/sys_vendor", "QEMU\n");
        assert_eq!(kind(&machine), "kvm guest");
        assert_eq!(
            kind(&machine.with_file("/proc/1/environ", "A=b\0container=lxc\0")),
            "lxc guest"
        );
    }
}
