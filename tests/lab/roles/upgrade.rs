//! `make pve-upgrade`, with real reboots and stand-ins for Proxmox's programs.

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use super::readiness::stops_untouched;
use super::{Fleet, OWN, VENDORS, linstor};
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    upgrade_takes_three_linstor_nodes_one_at_a_time,
    upgrade_takes_zfs_on_uefi,
    upgrade_foresees_a_driver_that_will_not_build,
    slow_upgrade_mends_grub_and_installs_a_driver,
    slow_upgrade_does_not_boot_a_kernel_that_the_loader_lacks,
    slow_upgrade_lets_an_optional_module_fail,
    slow_upgrade_halts_at_a_bad_node_and_continues_later,
    slow_upgrade_takes_debian_from_bookworm_to_trixie,
];

const NODES: [&str; 3] = ["pve1", "pve2", "pve3"];
pub const UPGRADE: &str = "pve-upgrade TARGET=proxmox_sp";
pub const PIN: &str = "nvidia_pin_kernel: true\nnvidia_pinned_kernel_version: 6.14.11-4-pve";

/// The events of a node that is drained, rebooted and returned to service.
fn turn(node: &str) -> String {
    let reboot = ["down, with 0 guests", "up, with 6.17.2-1-pve"];
    let steps = [["maintenance on", "noout on"], reboot, ["noout off", "maintenance off"]];
    steps.concat().iter().map(|step| format!("{node} {step}")).collect::<Vec<_>>().join("\n")
}

/// The installed packages whose names match.
fn installed(fleet: &Fleet, pattern: &str) -> Result<String> {
    let list = "dpkg-query --show --showformat '${db:Status-Abbrev}${Package}\\n'";
    fleet.sh("pve1", &format!("{list} | sed -n 's/^ii //p' | grep -E '{pattern}' | xargs"))
}

/// A node whose card has the driver that Debian 12 offers.
fn with_driver() -> Result<Fleet> {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.set("pve1", "gpu_model: Tesla P40")?;
    fleet.sh(
        "pve1",
        &format!(
            "{VENDORS}/card.sh 01:00.0 0302
             sed -i 's/contrib/& non-free non-free-firmware/' /etc/apt/sources.list && apt-get update
             apt-get install --yes proxmox-default-headers nvidia-kernel-dkms nvidia-smi libcuda1
             echo 'blacklist nouveau' >/etc/modprobe.d/own.conf && update-initramfs"
        ),
    )?;
    Ok(fleet)
}

// The repository for Proxmox 9 has only a newer LINSTOR.
fn upgrade_takes_three_linstor_nodes_one_at_a_time() -> Result {
    let fleet = Fleet::proxmox(&NODES)?;
    linstor::enrol(&fleet, &NODES, "")?;
    fleet.make("pve-linstor TARGET=proxmox_sp")?.exits(0);
    let copies = "pm-1 pve1 UpToDate\npm-1 pve2 UpToDate\npm-1 pve3 client";
    fleet.sh("pve1", &format!("echo '{copies}' >/etc/pve/stand-in/drbd"))?;
    let cut_connection = "pkill -KILL -f 'sshd: root'; sleep 3";
    fleet.sh("pve2", &format!("echo \"{cut_connection}\" >{OWN}/during-9.1.1"))?;

    let run = fleet.make(UPGRADE)?;
    assert_eq!(linstor::state(&fleet)?, "1.31.3 ONLINE ONLINE ONLINE", "{}", run.text);
    run.exits(0).says("pve3  does     Keeps LINSTOR at 1.31.3");
    assert_eq!(fleet.events("pve1")?, NODES.map(turn).join("\n"));
    fleet.sh("pve2", &format!("test -e {OWN}/during-9.1.1.ran"))?;
    for node in NODES {
        assert_eq!(fleet.version(node)?, "9.1.1");
        let sources = fleet.sh(node, "cat /etc/apt/sources.list /etc/apt/sources.list.d/*")?;
        assert!(!["bookworm", "proxmox-8", "quincy"].iter().any(|old| sources.contains(old)));
        fleet.sh(node, "test -e /lib/modules/6.17.2-1-pve/updates/dkms/drbd.ko")?;
        fleet.sh(node, "test ! -e /boot/vmlinuz-6.5.11-8-pve")?;
    }
    fleet.is_quiet(UPGRADE)?;
    fleet.make(&format!("{UPGRADE} CHECK=1"))?.exits(0).says("pve3  done");

    let partly = fleet.make("pve-linstor-upgrade TARGET=pve1")?;
    partly.exits(HOST_FAILED).says("lacks pve2, pve3").counts("pve1", "changed=0");
    fleet.make("pve-linstor-upgrade TARGET=proxmox_sp")?.exits(0);
    assert_eq!(linstor::state(&fleet)?, "1.32.1 ONLINE ONLINE ONLINE");
    fleet.sh("pve2", "! systemctl is-active linstor-controller")?;
    fleet.is_quiet("pve-linstor TARGET=proxmox_sp")?;
    assert_eq!(fleet.events("pve1")?, "");
    Ok(())
}

fn upgrade_takes_zfs_on_uefi() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh("pve1", &format!("{VENDORS}/boots-with.sh systemd-boot"))?;
    let before = fleet.scene.every_file("pve1")?;
    let dry_run = fleet.make(&format!("{UPGRADE} CHECK=1"))?;
    expect_same("the dry run changed files", &before, &fleet.scene.every_file("pve1")?)?;

    fleet.make(UPGRADE)?.exits(0);
    dry_run.exits(DRIFT).says("+Suites: trixie").says("does     Removes the package systemd-boot");
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.17.2-1-pve");
    assert_eq!(installed(&fleet, "^systemd-boot")?, "systemd-boot-efi systemd-boot-tools");
    assert_eq!(fleet.sh("pve1", "apt-mark showauto 'systemd-boot*'")?, "");
    fleet.sh("pve1", &format!("test ! -e {OWN}/systemd-boot-257-ran"))?;
    assert_eq!(installed(&fleet, "microcode")?.is_empty(), !cfg!(target_arch = "x86_64"));
    Ok(())
}

fn upgrade_foresees_a_driver_that_will_not_build() -> Result {
    let fleet = with_driver()?;
    let advice = ["nvidia_pin_kernel=true", "Kernels to pin: 6.14.11-4-pve"];
    let failure = ["nvidia-current/550.163.01 on 6.17.2-1-pve", "too old for the kernel"];
    stops_untouched(&fleet, &[advice, failure].concat())?;

    fleet.set("pve1", &format!("gpu_model: Tesla P40\n{PIN}"))?;
    fleet.make(UPGRADE)?.exits(0).says("Tesla P40: driver 550.163.01");
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.14.11-4-pve");
    // No later update meets the kernel on which the driver fails.
    fleet.sh("pve1", "apt-get install --yes --reinstall proxmox-kernel-6.17.2-1-pve-signed")?;
    Ok(())
}

fn slow_upgrade_mends_grub_and_installs_a_driver() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh("pve1", &format!("{VENDORS}/boots-with.sh grub; {VENDORS}/card.sh 01:00.0 0302"))?;
    fleet.set("pve1", "gpu_model: Tesla P40")?;
    stops_untouched(&fleet, &["nvidia-current/550.163.01 on 6.17.2-1-pve"])?;

    fleet.set("pve1", &format!("gpu_model: Tesla P40\npve_install_microcode: false\n{PIN}"))?;
    fleet.make(UPGRADE)?.exits(0).says("Tesla P40: driver 550.163.01");
    let reboot = "pve1 down, with 0 guests\npve1 up, with 6.14.11-4-pve";
    assert_eq!(fleet.events("pve1")?, [reboot, reboot].join("\n"));
    assert_eq!(installed(&fleet, "^systemd-boot$|^grub|microcode")?, "grub-efi-amd64");
    fleet.sh("pve1", "debconf-show grub-efi-amd64 | grep -q 'extra_removable: true'")?;
    Ok(())
}

fn slow_upgrade_does_not_boot_a_kernel_that_the_loader_lacks() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh("pve1", &format!("{VENDORS}/boots-with.sh systemd-boot; touch {OWN}/esp-is-stuck"))?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).says("An EFI partition lacks 6.17.2-1-pve");
    assert_eq!(fleet.events("pve1")?, "");
    fleet.make(&format!("{UPGRADE} CHECK=1"))?.exits(DRIFT).says("Continues at the stage `reboot`");

    fleet.sh("pve1", &format!("rm {OWN}/esp-is-stuck; proxmox-boot-tool refresh"))?;
    fleet.make(UPGRADE)?.exits(0);
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.17.2-1-pve");
    Ok(())
}

fn slow_upgrade_lets_an_optional_module_fail() -> Result {
    let fleet = with_driver()?;
    let run = fleet.make(&format!("{UPGRADE} ARGS=-epve_optional_dkms_modules=^nvidia"))?;
    run.exits(0).says("goes without nvidia-current");
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.17.2-1-pve");
    assert_eq!(fleet.sh("pve1", "dpkg --audit; find /etc/dkms -name no-autoinstall")?, "");
    Ok(())
}

fn slow_upgrade_halts_at_a_bad_node_and_continues_later() -> Result {
    let fleet = Fleet::proxmox(&NODES)?;
    // The first node waits for the last one too.
    fleet.sh("pve3", &format!("echo 'FAIL: a storage is of GlusterFS' >{OWN}/pve8to9"))?;
    let table = fleet.make(&format!("{UPGRADE} CHECK=1"))?;
    table.exits(HOST_FAILED).says("pve1  ready").says("pve2  ready").says("pve3  BLOCKED");
    stops_untouched(&fleet, &["blocked on pve3"])?;
    fleet.sh("pve3", &format!("rm {OWN}/pve8to9"))?;

    let third = fleet.files("pve3")?;
    fleet.sh("pve2", &format!("touch {OWN}/cut-off"))?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).says("no quorum");
    expect_same("the third node changed", &third, &fleet.files("pve3")?)?;

    // The cluster is whole again, but the second node is still drained.
    fleet.sh("pve2", &format!("rm {OWN}/cut-off; systemctl start corosync"))?;
    fleet.scene.await_on("pve2", "pvecm status | grep -q '^Nodes: *3'")?;
    fleet.make("pve-upgrade TARGET=pve3")?.exits(HOST_FAILED).says("left pve2 drained");

    fleet.sh(
        "pve3",
        &format!("echo 'pkill -KILL -x apt-get; pkill -KILL -x dpkg' >{OWN}/during-9.1.1"),
    )?;
    fleet.make(UPGRADE)?.exits(HOST_FAILED).counts("pve2", "failed=0").counts("pve3", "failed=1");
    assert_ne!(fleet.sh("pve3", "dpkg --audit")?, "");

    fleet.make(UPGRADE)?.exits(0);
    assert_eq!(fleet.events("pve1")?, NODES.map(turn).join("\n"));
    assert_eq!(fleet.version("pve3")?, "9.1.1");
    Ok(())
}

fn slow_upgrade_takes_debian_from_bookworm_to_trixie() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh(
        "pve1",
        &format!("dpkg --purge stand-in-release; cp {OWN}/real-sources.list /etc/apt/sources.list"),
    )?;
    fleet.sh("pve1", &format!("apt-get update; {VENDORS}/boots-with.sh systemd-boot"))?;
    // A module of the stand-ins, for the real compiler of both releases.
    let module = "/srv/vendor/linbit/dists/proxmox-8/*/*/drbd-dkms_*.deb";
    fleet.sh("pve1", &format!("apt-get install --yes {module}"))?;
    fleet.make(UPGRADE)?.exits(0);
    assert_eq!(installed(&fleet, "^systemd-boot")?, "systemd-boot-efi systemd-boot-tools");
    fleet.sh("pve1", "dkms status | grep -q '6.17.2-1-pve.*: installed'")?;

    let versions = "dpkg-query -W -f '${Version}\n' base-files systemd openssh-server";
    let majors = fleet.sh("pve1", &format!("{versions} | cut -d . -f 1"))?;
    assert_eq!(majors, "13\n1:10\n257");
    assert_eq!(fleet.sh("pve1", "apt-get --simulate dist-upgrade | grep -c ^Inst || true")?, "0");
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.17.2-1-pve");
    fleet.is_quiet(UPGRADE)
}
