//! The EFI partitions that proxmox-boot-tool copies kernels to.

use converge_test_support::repository_path;

use crate::node::Node;

const GOOD: &str = "AAAA is configured with: uefi (versions: 6.8.12-4-pve)\n";

/// It has the partition `AAAA`, and its largest kernel takes 3 MiB with its initramfs.
fn node() -> Node {
    let node = Node::new();
    node.file("etc/kernel/proxmox-boot-uuids", "AAAA\n");
    node.file("dev/disk/by-uuid/AAAA", "");
    for (name, mib) in [("vmlinuz-1", 1), ("initrd.img-1", 2), ("initrd.img-2", 1)] {
        node.file(&format!("boot/{name}"), &"x".repeat(mib << 20));
    }
    node.answers("proxmox-boot-tool status", 0, GOOD);
    node.program("findmnt", "#!/bin/sh\nexit 1");
    node.program("unshare", "#!/bin/sh\necho Avail; cat free");
    node.file("free", "  7\n");
    node
}

fn findings(node: &Node) -> String {
    let script = repository_path("playbooks/roles/proxmox-upgrade/files/check-partitions.sh");
    let output = node.command("sh").arg(script).args(["2", "."]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_partition_needs_room_for_the_coming_kernels() {
    assert_eq!(findings(&Node::new()), "");
    let node = node();
    assert_eq!(findings(&node), "");
    node.file("free", "  5\n");
    assert!(findings(&node).starts_with("blocks: The EFI partition AAAA has 5 MiB free"));
    node.program("unshare", "#!/bin/sh\nexit 32");
    assert!(findings(&node).starts_with("blocks: The EFI partition AAAA cannot be mounted"));
}

#[test]
fn one_good_partition_does_not_stand_for_all() {
    let node = node();
    node.file("etc/kernel/proxmox-boot-uuids", "AAAA\nBBBB\n");
    assert!(findings(&node).starts_with("note: The EFI partition BBBB is missing"));
    node.file("dev/disk/by-uuid/BBBB", "");
    node.answers("proxmox-boot-tool status", 0, &format!("{GOOD}BBBB is configured with: \n"));
    assert!(findings(&node).starts_with("blocks: The EFI partition BBBB has no boot loader"));
}

#[test]
fn a_command_line_must_name_the_root() {
    let node = node();
    node.file("etc/kernel/cmdline", "root=ZFS=rpool/ROOT/pve-1 boot=zfs\n");
    assert_eq!(findings(&node), "");
    node.file("etc/kernel/cmdline", "intel_iommu=on\n");
    assert!(findings(&node).starts_with("blocks: /etc/kernel/cmdline"));
}
