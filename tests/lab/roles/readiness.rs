//! What `make pve-upgrade` finds before it drains a node.

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use super::upgrade::UPGRADE;
use super::{Fleet, OWN};
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    upgrade_stops_for_a_guest_without_a_name,
    upgrade_stops_for_a_detached_drbd_disk,
    upgrade_stops_for_cards_that_would_be_renamed,
    upgrade_stops_for_what_would_spoil_the_next_boot,
    upgrade_says_that_there_is_no_quorum,
    upgrade_is_not_held_up_by_a_pending_grub_update,
    upgrade_is_not_held_up_by_the_monitor_privilege,
    slow_upgrade_refuses_a_node_that_is_not_ready,
];

/// Runs the upgrade for real, which must stop for these reasons and leave the first node as it was.
pub fn stops_untouched(fleet: &Fleet, reasons: &[&str]) -> Result {
    let before = fleet.files("pve1")?;
    let run = fleet.make(UPGRADE)?;
    run.exits(HOST_FAILED);
    for reason in reasons {
        run.says(reason);
    }
    assert_eq!(fleet.events("pve1")?, "");
    expect_same("the node changed", &before, &fleet.files("pve1")?)
}

fn upgrade_stops_for_a_guest_without_a_name() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh("pve1", "echo 'vm 100 pve1 plain' >/etc/pve/stand-in/guests")?;
    stops_untouched(&fleet, &["HA will not move them: vm:100", "pve_stop_guests"])
}

fn upgrade_stops_for_a_detached_drbd_disk() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh(
        "pve1",
        "dpkg --install /srv/vendor/linbit/dists/proxmox-8/*/*/drbd-utils_*.deb
         touch /run/stand-in/drbd /etc/pve/stand-in/drbd-up-pve1 /etc/pve/stand-in/drbd-up-pve2
         printf 'pm-1 pve1 UpToDate\npm-1 pve2 Diskless\n' >/etc/pve/stand-in/drbd",
    )?;
    stops_untouched(&fleet, &["pm-1 is not in step: the disk on pve2 is Diskless"])
}

fn upgrade_stops_for_cards_that_would_be_renamed() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh("pve1", "install -D /dev/null /etc/udev/rules.d/70-persistent-net.rules")?;
    stops_untouched(&fleet, &["NICs are likely to be renamed", "pve_blocking_warnings"])
}

fn upgrade_stops_for_what_would_spoil_the_next_boot() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.set("pve1", "pve_pinned_kernel_version: 6.14.11-4-pve")?;
    fleet.sh(
        "pve1",
        "cd /etc/kernel; echo 6.8.12-4-pve >next-boot-pin
         echo 1A2B-3C4D >proxmox-boot-uuids; proxmox-boot-tool refresh; echo quiet >cmdline",
    )?;
    stops_untouched(&fleet, &["kernel unpin --next-boot", "cmdline has no root="])
}

fn upgrade_says_that_there_is_no_quorum() -> Result {
    let fleet = Fleet::proxmox(&["pve1", "pve2"])?;
    fleet.sh("pve2", "systemctl stop corosync")?;
    fleet.scene.await_on("pve1", "code=0; pvecm status || code=$?; [ $code = 2 ]")?;
    fleet.make("pve-upgrade TARGET=pve1")?.exits(HOST_FAILED).says("The cluster has no quorum");
    Ok(())
}

fn upgrade_is_not_held_up_by_a_pending_grub_update() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh(
        "pve1",
        "apt-get install --yes grub-efi-amd64
         sed -i 's/^Version: 2.12$/Version: 2.06-13/' /var/lib/dpkg/status
         pve8to9 --full | grep -A 1 'WARN: updates' | grep -q grub-efi-amd64",
    )?;
    fleet.make(&format!("{UPGRADE} CHECK=1"))?.exits(DRIFT).says("pve1  ready");
    Ok(())
}

fn upgrade_is_not_held_up_by_the_monitor_privilege() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh("pve1", "echo 'role:Inventory:VM.Audit,VM.Monitor:' >/etc/pve/user.cfg")?;
    let dry_run = fleet.make(&format!("{UPGRADE} CHECK=1"))?;
    dry_run.exits(DRIFT).says("pve1  note     pve8to9 says FAIL: 1 custom role(s)");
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
    refuses(" ARGS=-epve_minimum_version=8.4.11", "Update it within its release first")?;
    refuses(" ARGS=-epve_target_suite=forky", "must follow each other")?;

    // One run names all of them.
    fleet.set("pve1", "pve_minimum_free_mib: {/: 1, /boot: 99999999}")?;
    fleet.sh("pve1", "echo 'ct 200 pve1 plain' >/etc/pve/stand-in/guests")?;
    fleet.sh("pve1", &format!("echo 'FAIL: a storage is of GlusterFS' >{OWN}/pve8to9"))?;
    let release = "/srv/vendor/proxmox/dists/trixie/InRelease";
    let (spoil, mend) =
        (format!("cp {release} /root; : >{release}"), format!("cp /root/InRelease {release}"));
    fleet.sh("pve1", &spoil)?;
    let reasons = ["needs 99999999", "move them: ct:200", "GlusterFS", "not have the new release"];
    stops_untouched(&fleet, &reasons)?;
    fleet.set("pve1", "pve_stop_guests: true")?;
    fleet.sh("pve1", &format!("rm {OWN}/pve8to9; {mend}"))?;

    // The repository breaks after the preflight, so the switch is undone.
    let sources = "cat /etc/apt/sources.list /etc/apt/sources.list.d/*";
    let before = fleet.sh("pve1", sources)?;
    fleet.sh("pve1", &format!("echo '{spoil}' >{OWN}/during-8.4.14"))?;
    refuses("", "stays on bookworm, and is back in service")?;
    assert_eq!(fleet.sh("pve1", sources)?, before);
    assert_eq!(fleet.version("pve1")?, "8.4.14");
    // Docker writes this file afresh at each boot.
    fleet.sh("pve1", "grep -qx 'nameserver 127.0.0.54' /etc/resolv.conf")?;

    fleet.sh("pve1", &mend)?;
    fleet.sh("pve1", &format!("echo 'touch /run/stand-in/inactive-local-lvm' >{OWN}/on-boot"))?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).says("storage local-lvm");
    fleet.sh("pve1", "rm /run/stand-in/inactive-local-lvm")?;
    fleet.make(UPGRADE)?.exits(0);
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 1 guests\npve1 up, with 6.17.2-1-pve");
    Ok(())
}
