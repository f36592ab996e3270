//! `site.yaml` on a machine straight from a template, whose package lists have just been emptied.

use converge_test_support::Result;

use super::{Fleet, VENDORS, linstor};
use crate::scene::{DRIFT, Expect};

crate::tests![configure_works_without_package_lists];

const EMPTY_LISTS: &str = "rm -r /var/lib/apt/lists/*";

fn configure_works_without_package_lists() -> Result {
    let fleet = Fleet::proxmox(&["pve1"])?;
    // The stand-in for Debian has this package.
    let more = "common_packages: [grub-efi-amd64]\ngpu_model: Tesla P40";
    linstor::enrol(&fleet, &["pve1"], more)?;
    fleet.sh("pve1", &format!("{VENDORS}/card.sh 01:00.0 0302; rm /run/stand-in/nouveau"))?;
    fleet.sh("pve1", EMPTY_LISTS)?;

    let dry_run = fleet.make("verify")?;
    fleet.make("configure")?.exits(0);
    dry_run.exits(DRIFT).says("grub-efi-amd64");

    // A converged host needs no lists, and nothing about it is left unjudged.
    fleet.sh("pve1", EMPTY_LISTS)?;
    fleet.is_quiet("configure")?;
    for dry_run in [
        "verify",
        "pve-nvidia TARGET=pve1 CHECK=1",
        "pve-linstor TARGET=pve1 CHECK=1",
        "pve-linstor-upgrade TARGET=pve1 CHECK=1",
    ] {
        fleet.make(dry_run)?.exits(0);
    }
    Ok(())
}
