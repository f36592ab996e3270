#!/bin/sh
# Usage: full-upgrade LOG [PACKAGE+ | PACKAGE-]...
# Finishes whatever dpkg left undone and upgrades every package, unless that would remove Proxmox.
set -eu

log=$1
shift
if [ "$log" != --detached ]; then
    # In a session of its own, dpkg outlives the connection and the job's time limit.
    # The lock makes a later run wait for it.
    setsid --fork --wait flock --close /run/proxmox-upgrade.lock "$0" --detached "$@" >>"$log" 2>&1 </dev/null && exit
    tail -n 30 "$log" >&2
    exit 1
fi

export DEBIAN_FRONTEND=noninteractive APT_LISTCHANGES_FRONTEND=none NEEDRESTART_MODE=l LC_ALL=C

# Files that were edited, such as lvm.conf and sshd_config, are kept.
careful_apt() {
    plan=$(apt-get --simulate "$@") || {
        echo "$plan"
        return 1
    }
    if echo "$plan" | grep -E '^(Remv|Purg) (proxmox-ve|pve-manager)[ :]'; then
        echo "Stopped, because apt would remove Proxmox. A repository is missing, or a package conflicts."
        return 1
    fi
    apt-get --yes -o DPkg::Lock::Timeout=600 -o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold "$@"
}

echo "=== $(date)"
# A kernel module that does not build must not stop dpkg halfway. The playbook judges the modules before it reboots.
modules=${0%/*}/modules
"$modules" pause
trap '"$modules" build' EXIT
# This fails while a dependency is not even unpacked, which the next step mends.
dpkg --force-confdef --force-confold --configure --pending || true
careful_apt --fix-broken install
careful_apt dist-upgrade "$@"
