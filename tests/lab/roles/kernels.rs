//! The roles `proxmox-cleanup-boot` and `nvidia-driver`.

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use super::upgrade::PIN;
use super::{Fleet, VENDORS};
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    cleanup_purges_only_kernels_that_nothing_needs,
    nvidia_advises_a_pin_on_proxmox_9,
    slow_nvidia_follows_the_card_and_the_kernel,
    slow_nvidia_builds_debians_real_driver,
];

fn cleanup_purges_only_kernels_that_nothing_needs() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    let packages = || fleet.sh("pve1", "dpkg --get-selections 'proxmox-*' | cut -f 1");
    fleet.sh(
        "pve1",
        "cd /etc/kernel; echo 6.8.4-2-pve >proxmox-boot-manual-kernels; proxmox-boot-tool kernel pin 6.8.8-1-pve",
    )?;
    let before = packages()?;

    let dry_run = fleet.make("pve-cleanup-boot TARGET=pve1 CHECK=1")?;
    dry_run.exits(DRIFT).says("proxmox-kernel-6.5.11-8-pve-signed");
    assert_eq!(packages()?, before);

    fleet.make("pve-cleanup-boot TARGET=pve1")?.exits(0);
    let after = packages()?;
    let gone: Vec<_> =
        before.lines().filter(|name| !after.lines().any(|kept| kept == *name)).collect();
    assert_eq!(gone, ["proxmox-headers-6.5.11-8-pve", "proxmox-kernel-6.5.11-8-pve-signed"]);
    fleet.is_quiet("pve-cleanup-boot TARGET=pve1")?;
    fleet.make("pve-cleanup-boot TARGET=pve1 CHECK=1")?.exits(0);

    fleet.sh("pve1", "rm /etc/kernel/proxmox-boot-*")?;
    fleet.make("pve-cleanup-boot TARGET=pve1 ARGS=-epve_keep_newest_kernels=0")?.exits(HOST_FAILED);
    fleet.make("pve-cleanup-boot TARGET=pve1")?.exits(0);
    let kernels = fleet.sh("pve1", "ls -v /boot | sed 's/vmlinuz-//; s/-pve//' | xargs")?;
    assert_eq!(kernels, "6.2.16-20 6.5.13-6 6.8.12-4 6.8.12-9 6.8.12-11");
    Ok(())
}

fn nvidia_advises_a_pin_on_proxmox_9() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    fleet.sh(
        "pve1",
        &format!(
            "sed -i 's/ bookworm/ trixie/' /etc/apt/sources.list /etc/apt/sources.list.d/*
             apt-get update && apt-get --yes dist-upgrade
             rm /etc/apt/sources.list.d/pve-enterprise.sources
             stand-in-power on && {VENDORS}/card.sh 01:00.0 0302
             {VENDORS}/card.sh 02:00.0 0300 vfio-pci
             echo 0x128b >/var/lib/stand-in/pci/devices/0000:02:00.0/device"
        ),
    )?;
    fleet.set("pve1", "gpu_model: Tesla P40")?;
    let run = fleet.make("pve-nvidia TARGET=pve1")?;
    assert_eq!(fleet.sh("pve1", "dpkg --audit; dpkg --get-selections '*nvidia*' 2>/dev/null")?, "");
    run.exits(HOST_FAILED).says("on 6.17.2-1-pve").says("nvidia_pinned_kernel_version");

    fleet.set("pve1", &format!("gpu_model: Tesla P40\n{PIN}"))?;
    fleet.make("pve-nvidia TARGET=pve1")?.exits(0).says("starts with the next boot");
    assert_eq!(fleet.sh("pve1", "dkms status | cut -d , -f 2")?, " 6.14.11-4-pve");
    Ok(())
}

fn slow_nvidia_follows_the_card_and_the_kernel() -> Result {
    const NVIDIA: &str = "pve-nvidia TARGET=pve1";
    let fleet = Fleet::proxmox(&["pve1"])?;

    // A sound device, and a card that belongs to a guest.
    fleet.sh(
        "pve1",
        &format!("cd {VENDORS}; ./card.sh 01:00.1 0403; ./card.sh 02:00.0 0300 vfio-pci"),
    )?;
    fleet.set("pve1", "gpu_model: Tesla P40")?;
    fleet.is_quiet(NVIDIA)?;
    fleet.sh("pve1", &format!("{VENDORS}/card.sh 03:00.0 0302 nouveau"))?;
    fleet.set("pve1", "{}")?;
    fleet.is_quiet(NVIDIA)?;

    fleet.set("pve1", "gpu_model: Tesla P40")?;
    let stanzas = "Types: deb\nURIs: file:/srv/vendor/proxmox\nSuites: bookworm\nComponents: main\nEnabled: no\n\n\
        Types: deb\nComponents: main non-free-firmware\nURIs: http://deb.debian.org/debian\nSuites: bookworm\nEnabled: no";
    fleet.sh("pve1", &format!("echo '{stanzas}' >/etc/apt/sources.list.d/debian.sources"))?;
    fleet.sh("pve1", "apt-get install --yes proxmox-kernel-6.11.11-2-pve-signed")?;
    fleet.make(&format!("{NVIDIA} CHECK=1"))?.exits(DRIFT);
    fleet.make(&format!("{NVIDIA} REBOOT=1"))?.exits(HOST_FAILED).says("on 6.11.11-2-pve");
    assert_eq!(
        fleet.sh(
            "pve1",
            "cd /etc/apt; grep -ho 'main.*' sources.list sources.list.d/debian.sources"
        )?,
        "main non-free non-free-firmware contrib\nmain\nmain contrib non-free non-free-firmware"
    );

    let pin = "nvidia_pin_kernel: true\nnvidia_pinned_kernel_version: 6.8.12-9-pve";
    // Docker writes /etc/resolv.conf afresh at each boot, which would be drift.
    fleet.set("pve1", &format!("gpu_model: Tesla P40\ncommon_dns_fallback: ''\n{pin}"))?;
    fleet.make(NVIDIA)?.exits(0).says("starts with the next boot");
    fleet.is_quiet(NVIDIA)?;
    fleet.make("configure REBOOT=1 ARGS=-envidia_allow_reboot=true")?.exits(0);
    fleet.make("verify")?.exits(DRIFT);
    assert_eq!(fleet.events("pve1")?, "");

    fleet.make(&format!("{NVIDIA} REBOOT=1"))?.exits(0).says("Tesla P40: driver 535.261.03");
    assert_eq!(fleet.events("pve1")?, "pve1 down, with 0 guests\npve1 up, with 6.8.12-9-pve");
    fleet.is_quiet(&format!("{NVIDIA} REBOOT=1"))?;
    fleet.make("verify")?.exits(0);

    // The loaded module still answers.
    fleet.sh("pve1", "apt-get purge --yes nvidia-kernel-dkms && nvidia-smi")?;
    fleet.make("verify")?.exits(DRIFT).says("nvidia-kernel-dkms");
    fleet.make("configure")?.exits(0);
    fleet.make("verify")?.exits(0);
    Ok(())
}

// On plain Debian, with its real headers. Only the card and the kernel's name are made up.
fn slow_nvidia_builds_debians_real_driver() -> Result {
    let fleet = Fleet::start("initramfs-tools+pciutils", |image| Lab::up(image, &["gpu"]))?;
    fleet.sh("gpu", include_str!("debian-gpu.sh"))?;
    // One build takes minutes, and two would pass a run's time limit.
    fleet.set("gpu", "gpu_model: Tesla P40\nmodules_try_first: false")?;
    fleet.make("pve-nvidia TARGET=gpu")?.exits(0).says("starts with the next boot");
    fleet.sh("gpu", "dkms status -k $(uname -r) | grep -q '^nvidia-current/535.*: installed'")?;
    fleet.is_quiet("pve-nvidia TARGET=gpu")
}
