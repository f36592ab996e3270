//! `make pve-upgrade`, with real reboots and stand-ins for Proxmox's programs.

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use super::{Fleet, OWN, linstor};
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    upgrade_takes_three_nodes_one_at_a_time,
    slow_upgrade_halts_at_a_bad_node_and_continues_later,
    slow_upgrade_refuses_a_node_that_is_not_ready,
    slow_upgrade_takes_debian_from_bookworm_to_trixie,
];

const NODES: [&str; 3] = ["pve1", "pve2", "pve3"];
const UPGRADE: &str = "pve-upgrade TARGET=proxmox_sp";

fn version(fleet: &Fleet, node: &str) -> Result<String> {
    fleet.sh(node, "pveversion | cut -d / -f 2")
}

/// The events of a node that is drained, rebooted so often, and returned to service.
fn turn(node: &str, reboots: usize) -> String {
    let reboot = ["down, with 0 guests", "up, with 6.14.11-4-pve"].repeat(reboots);
    let steps = [&["maintenance on", "noout on"][..], &reboot, &["noout off", "maintenance off"]];
    steps.concat().iter().map(|step| format!("{node} {step}")).collect::<Vec<_>>().join("\n")
}

fn upgrade_takes_three_nodes_one_at_a_time() -> Result {
    let fleet = Fleet::proxmox(&NODES)?;
    linstor::enrol(&fleet, &NODES, "")?;
    fleet.make("pve-linstor TARGET=proxmox_sp")?.exits(0);
    fleet.sh("pve1", "/usr/local/lib/lab-vendors/card.sh 01:00.0 0302")?;
    linstor::enrol(&fleet, &NODES[..1], "gpu_model: Tesla P40")?;
    let cut_connection = "pkill -KILL -f 'sshd: root'; sleep 3";
    fleet.sh("pve2", &format!("echo \"{cut_connection}\" >{OWN}/during-9.0.11"))?;

    let before = fleet.scene.every_file("pve1")?;
    fleet.make(&format!("{UPGRADE} CHECK=1"))?.exits(DRIFT).says("+Suites: proxmox-9");
    expect_same("the dry run changed files", &before, &fleet.scene.every_file("pve1")?)?;

    fleet.make(UPGRADE)?.exits(0).says("Tesla P40: driver 550.163.01");
    let turns = [turn("pve1", 2), turn("pve2", 1), turn("pve3", 1)];
    assert_eq!(fleet.events("pve1")?, turns.join("\n"));
    fleet.sh("pve2", &format!("test -e {OWN}/during-9.0.11.ran"))?;
    for node in NODES {
        assert_eq!(version(&fleet, node)?, "9.0.11");
        let sources = fleet.sh(node, "cat /etc/apt/sources.list /etc/apt/sources.list.d/*")?;
        assert!(!["bookworm", "proxmox-8", "quincy"].iter().any(|old| sources.contains(old)));
        fleet.sh(node, "dkms status | grep -q '^drbd.* 6.14.11-4-pve'")?;
        fleet.sh(node, "test ! -e /boot/vmlinuz-6.5.11-8-pve")?;
    }

    fleet.is_quiet(UPGRADE)?;
    fleet.is_quiet("pve-linstor TARGET=proxmox_sp")?;
    assert_eq!(fleet.events("pve1")?, "");
    Ok(())
}

fn slow_upgrade_halts_at_a_bad_node_and_continues_later() -> Result {
    let fleet = Fleet::proxmox(&NODES)?;
    let third = fleet.scene.every_file("pve3")?;
    let third_is_untouched =
        || expect_same("the third node changed", &third, &fleet.scene.every_file("pve3")?);

    fleet.sh("pve2", &format!("echo 'FAIL: systemd-boot is installed' >{OWN}/pve8to9"))?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).says("FAIL: systemd-boot is installed");
    assert_eq!(fleet.events("pve1")?, turn("pve1", 1));
    assert_eq!(version(&fleet, "pve2")?, "8.4.1");
    third_is_untouched()?;

    fleet.sh("pve2", &format!("rm {OWN}/pve8to9; touch {OWN}/cut-off"))?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).says("no quorum").counts("pve1", "changed=0");
    third_is_untouched()?;

    // The cluster is whole again, but the second node is still drained.
    fleet.sh("pve2", &format!("rm {OWN}/cut-off; systemctl start corosync.socket"))?;
    fleet.make("pve-upgrade TARGET=pve3")?.exits(HOST_FAILED).says("left pve2 drained");

    fleet.sh(
        "pve3",
        &format!("echo 'pkill -KILL -x apt-get; pkill -KILL -x dpkg' >{OWN}/during-9.0.11"),
    )?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).counts("pve2", "failed=0").counts("pve3", "failed=1");
    assert_ne!(fleet.sh("pve3", "dpkg --audit")?, "");

    fleet.make(UPGRADE)?.exits(0);
    assert_eq!(fleet.events("pve1")?, [turn("pve2", 1), turn("pve3", 1)].join("\n"));
    assert_eq!(version(&fleet, "pve3")?, "9.0.11");
    Ok(())
}

fn slow_upgrade_refuses_a_node_that_is_not_ready() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    let refuses = |arguments: &str, reason: &str| -> Result {
        fleet.make(&format!("{UPGRADE}{arguments}"))?.exits(HOST_FAILED).says(reason);
        assert_eq!(fleet.events("pve1")?, "");
        Ok(())
    };
    fleet.make("pve-upgrade")?.says("TARGET=<host|group>").never_says("PLAY");
    fleet.make(&format!("{UPGRADE} CHECK=y"))?.says("CHECK must be 1 or 0").never_says("PLAY");
    refuses(" ARGS=-epve_minimum_version=8.4.2", "Update it within its release first")?;
    refuses(" ARGS=-epve_target_suite=forky", "must follow each other")?;

    fleet.set("pve1", "pve_minimum_free_mib: {/: 1, /boot: 99999999}")?;
    refuses("", "the upgrade needs 99999999")?;
    fleet.set("pve1", "{}")?;

    fleet.sh("pve1", "echo 'ct 200 pve1 plain' >/etc/pve/stand-in/guests")?;
    refuses("", "HA will not move them: ct:200")?;
    fleet.set("pve1", "pve_stop_guests: true")?;

    fleet.sh("pve1", &format!("echo 'WARN: grub-efi-amd64 is not installed' >{OWN}/pve8to9"))?;
    refuses("", "WARN: grub-efi-amd64")?;

    // Found only after the switch, which is then undone.
    let sources = "cat /etc/apt/sources.list /etc/apt/sources.list.d/*";
    let before = fleet.sh("pve1", sources)?;
    fleet.sh("pve1", &format!("rm {OWN}/pve8to9; mv /srv/vendor/proxmox/dists/trixie /root"))?;
    refuses("", "stays on bookworm, and is back in service")?;
    assert_eq!(fleet.sh("pve1", sources)?, before);
    assert_eq!(version(&fleet, "pve1")?, "8.4.14");
    // Docker writes this file afresh at each boot.
    fleet.sh("pve1", "grep -qx 'nameserver 127.0.0.54' /etc/resolv.conf")?;

    fleet.sh("pve1", "mv /root/trixie /srv/vendor/proxmox/dists")?;
    fleet.sh("pve1", &format!("echo 'touch /run/stand-in/inactive-local-lvm' >{OWN}/on-boot"))?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).says("storage local-lvm");
    fleet.sh("pve1", "rm /run/stand-in/inactive-local-lvm")?;
    fleet.make(UPGRADE)?.exits(0);
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 1 guests\npve1 up, with 6.14.11-4-pve");
    Ok(())
}

fn slow_upgrade_takes_debian_from_bookworm_to_trixie() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh(
        "pve1",
        &format!("dpkg --purge stand-in-release; cp {OWN}/real-sources.list /etc/apt/sources.list"),
    )?;
    fleet.make(UPGRADE)?.exits(0);

    let versions = "dpkg-query -W -f '${Version}\n' base-files systemd openssh-server";
    let majors = fleet.sh("pve1", &format!("{versions} | cut -d . -f 1"))?;
    assert_eq!(majors, "13\n1:10\n257");
    assert_eq!(fleet.sh("pve1", "apt-get --simulate dist-upgrade | grep -c ^Inst || true")?, "0");
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.14.11-4-pve");
    fleet.is_quiet(UPGRADE)
}
