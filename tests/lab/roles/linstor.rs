//! The role `linstor`, with a stand-in for LINSTOR itself.

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use super::Fleet;
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    slow_linstor_builds_a_cluster_and_verify_guards_it,
    slow_linstor_gives_a_new_node_the_clusters_version,
    vm_linstor_builds_a_thin_pool_on_empty_disks
];

const LINSTOR: &str = "pve-linstor TARGET=proxmox_sp";

/// Gives the nodes their roles. A container cannot have a thin pool, so each names one.
pub fn enrol(fleet: &Fleet, nodes: &[&str], more: &str) -> Result {
    for (node, role) in nodes.iter().zip(["controller_primary", "combined", "satellite"]) {
        let address = fleet.scene.lab.address(node)?;
        let storage = "linstor_interface: eth0\nlinstor_backing_pool: pve/data";
        fleet.set(
            node,
            &format!("linstor_role: {role}\nlinstor_ip: {address}\n{storage}\n{more}"),
        )?;
    }
    Ok(())
}

/// The controller's version, and what it makes of each node.
pub fn state(fleet: &Fleet) -> Result<String> {
    let version = "linstor -m controller version | jq -r .version";
    let nodes = "linstor -m node list | jq -r '.[0][].connection_status'";
    fleet.sh("pve1", &format!("({version}; {nodes}) | xargs"))
}

fn slow_linstor_gives_a_new_node_the_clusters_version() -> Result {
    const NODES: [&str; 3] = ["pve1", "pve2", "pve3"];
    const NOT_YET: &str = "/etc/apt/preferences.d/a-not-yet";
    let fleet = Fleet::proxmox(&NODES)?;
    enrol(&fleet, &NODES[..2], "")?;
    for node in &NODES[..2] {
        fleet.sh(
            node,
            &format!(
                "printf 'Package: linstor-*\nPin: version 1.31*\nPin-Priority: -1\n' >{NOT_YET}"
            ),
        )?;
    }
    fleet.make("pve-linstor TARGET=pve1,pve2")?.exits(0);
    for node in &NODES[..2] {
        fleet.sh(node, &format!("rm {NOT_YET}"))?;
    }

    enrol(&fleet, &NODES, "linstor_timeout: 20")?;
    fleet.make("pve-linstor TARGET=pve3")?.exits(0);
    fleet.sh("pve3", "apt-get --yes dist-upgrade")?;
    assert_eq!(state(&fleet)?, "1.30.4 ONLINE ONLINE ONLINE");

    // Someone has moved one node ahead.
    fleet.sh("pve3", "apt-get install --yes linstor-common=1.31.3-1 linstor-satellite=1.31.3-1")?;
    fleet.make(LINSTOR)?.exits(HOST_FAILED).says("make pve-linstor-upgrade");
    fleet.make("pve-upgrade TARGET=pve1")?.exits(HOST_FAILED).says("pve3 is VERSION_MISMATCH");

    let upgrade = "pve-linstor-upgrade TARGET=proxmox_sp";
    fleet
        .make(&format!("{upgrade} ARGS=-elinstor_version=1.40.0"))?
        .exits(HOST_FAILED)
        .says("Not every host");
    fleet.make(&format!("{upgrade} CHECK=1"))?.exits(DRIFT).says("from 1.30.4 to 1.31.3");
    assert_eq!(state(&fleet)?, "1.30.4 ONLINE ONLINE VERSION_MISMATCH");
    fleet.make(upgrade)?.exits(0);
    assert_eq!(state(&fleet)?, "1.31.3 ONLINE ONLINE ONLINE");
    fleet.is_quiet(upgrade)?;
    fleet.make(&format!("{upgrade} CHECK=1"))?.exits(0);
    fleet
        .make(&format!("{upgrade} ARGS=-elinstor_version=1.30.4"))?
        .exits(HOST_FAILED)
        .says("cannot go back");
    Ok(())
}

fn slow_linstor_builds_a_cluster_and_verify_guards_it() -> Result {
    const NODES: [&str; 3] = ["pve1", "pve2", "pve3"];
    let fleet = Fleet::proxmox(&NODES)?;
    enrol(&fleet, &NODES, "")?;
    let own_filter =
        r#"echo 'devices { global_filter=["r|/dev/zd.*|"] }' | sed 's/{/{\n/' >>/etc/lvm/lvm.conf"#;
    fleet.sh("pve2", own_filter)?;

    fleet.make("verify")?.exits(DRIFT);
    fleet.make("configure")?.exits(0);
    fleet.is_quiet("configure")?;
    fleet.make("verify")?.exits(0);

    let list = |object: &str, query: &str| {
        fleet.sh("pve3", &format!("linstor -m {object} | jq -r '.[0][] | \"{query}\"' | sort"))
    };
    assert_eq!(
        list("node list", r"\(.name) \(.type) \(.connection_status) \(.props.PrefNic)")?,
        "pve1 COMBINED ONLINE eth0\npve2 COMBINED ONLINE eth0\npve3 SATELLITE ONLINE eth0"
    );
    assert_eq!(list("storage-pool list", r"\(.node_name)")?, "pve1\npve2\npve3");
    assert_eq!(list("volume-group list pve-rg", r"\(.volume_number)")?, "0");
    fleet.sh("pve1", "pvesm status | grep -q '^linstor  *drbd'")?;
    fleet.sh(
        "pve2",
        "! systemctl is-active linstor-controller && ! systemctl is-enabled linstor-controller",
    )?;
    let ours = r#"global_filter=["r|^/dev/drbd|","r|^/dev/mapper/[lL]instor|""#;
    assert_eq!(fleet.sh("pve1", "lvmconfig devices/global_filter")?, format!("{ours}]"));
    assert_eq!(
        fleet.sh("pve2", "lvmconfig devices/global_filter")?,
        format!(r#"{ours},"r|/dev/zd.*|"]"#)
    );

    fleet.sh(
        "pve1",
        "linstor storage-pool delete pve2 nvme; sed -i '/^.resourcegroup/d' /etc/pve/storage.cfg",
    )?;
    let drift = fleet.make("verify TARGET=pve2")?;
    drift.exits(DRIFT).says("storage-pool create lvmthin pve2 nvme pve/data");
    drift.says("pvesm set linstor --resourcegroup pve-rg\"");
    fleet.make("pve-linstor TARGET=pve2")?.exits(0);
    fleet.make("verify")?.exits(0);

    fleet
        .make(&format!("{LINSTOR} ARGS=-elinstor_backing_pool=a/b"))?
        .exits(HOST_FAILED)
        .says("left alone");
    fleet
        .make(&format!("{LINSTOR} ARGS=-elinstor_role=satellite"))?
        .exits(HOST_FAILED)
        .says("Exactly one host");
    fleet.sh("pve2", "systemctl start linstor-controller")?;
    fleet.make(LINSTOR)?.exits(HOST_FAILED).says("A controller runs here");
    Ok(())
}

fn vm_linstor_builds_a_thin_pool_on_empty_disks() -> Result {
    let fleet = Fleet::proxmox_on(|image| Lab::up_vms(image, &["pve1"]))?;
    let [first, second, used] = ["/dev/nvme0n1", "/dev/nvme1n1", "/dev/nvme2n1"];
    let with_disks = |disks: &[&str]| {
        let role =
            "linstor_role: controller_primary\nlinstor_ip: 127.0.0.1\nlinstor_place_count: 1";
        fleet.set("pve1", &format!("{role}\nlinstor_nvme_devices: {disks:?}"))
    };

    with_disks(&[first, used])?;
    for (fill, reason) in [
        (format!("echo secret | dd of={used} bs=4k seek=3"), "data of an unknown kind"),
        (format!("mkswap {used}"), "it holds swap"),
        (format!("wipefs --all {used} && vgcreate other {used}"), "the volume group other"),
    ] {
        let checksum = format!("head -c 8M {used} | cksum");
        let before = fleet.sh("pve1", &format!("({fill}) >&2; {checksum}"))?;
        fleet.make(LINSTOR)?.exits(HOST_FAILED).says(reason).counts("pve1", "changed=0");
        assert_eq!(fleet.sh("pve1", &checksum)?, before);
    }

    let pool_size = || -> Result<f64> {
        let size = "lvs --noheadings --units m --nosuffix -o size -S segtype=thin-pool linstor_vg";
        Ok(fleet.sh("pve1", size)?.trim().parse()?)
    };
    with_disks(&[first])?;
    fleet.make(LINSTOR)?.exits(0);
    fleet.is_quiet(LINSTOR)?;
    fleet.sh("pve1", "lvcreate --thin --virtualsize 8M --name volume linstor_vg/thinpool")?;

    let on_one_disk = pool_size()?;
    with_disks(&[first, second])?;
    fleet.make(&format!("{LINSTOR} CHECK=1"))?.exits(DRIFT);
    fleet.make(LINSTOR)?.exits(0);
    assert!(pool_size()? > on_one_disk * 1.5);
    fleet.make(&format!("{LINSTOR} CHECK=1"))?.exits(0);
    Ok(())
}
