#!/bin/bash
# Runs inside an image that is being built: adds the vendors' repositories, and Proxmox 8 as it is after a long life.
set -euo pipefail

# Debian's real packages: DKMS of both releases, and drbdsetup.
download() { # SUITE PACKAGE...
    local apt=(apt-get --quiet -o "Dir::Etc::SourceList=$PWD/real/list" -o "Dir::State::Lists=$PWD/real/lists" -o "Dir::Cache=$PWD/real")
    mkdir -p real/lists "real/$1"
    echo "deb http://deb.debian.org/debian $1 main" >real/list
    "${apt[@]}" update --error-on=any
    (cd "real/$1" && "${apt[@]}" download "${@:2}")
}
download bookworm dkms drbd-utils
download trixie dkms
dpkg-deb --extract real/bookworm/drbd-utils_*.deb real/drbd-utils
install -D --target-directory drbd-utils "$(find real/drbd-utils -type f -name drbdsetup -path '*sbin*')"

./repositories.sh
rm -r real

# Proxmox has no such file until the node joins a cluster.
rm /etc/corosync/corosync.conf

# A virtual machine's image has this hook, and the stand-in kernels have no modules for it to pack.
rm -f /etc/kernel/post{inst,rm}.d/initramfs-tools

sources=$(mktemp --directory)
chmod 755 "$sources"
mkdir "$sources/lists"
printf 'deb [trusted=yes] file:/srv/vendor/%s\n' 'debian.org bookworm main' 'proxmox bookworm pve-no-subscription' >"$sources/list"
apt=(apt-get --yes --quiet -o "Dir::Etc::SourceList=$sources/list" -o "Dir::State::Lists=$sources/lists" -o "Dir::Cache=$sources")
"${apt[@]}" update
"${apt[@]}" install stand-in-release proxmox-ve pve-manager=8.4.10 proxmox-kernel-6.{2,5} \
    proxmox-kernel-{6.5.11-8,6.8.4-2,6.8.8-1,6.8.12-4,6.8.12-9}-pve-signed proxmox-headers-6.5.11-8-pve
rm -r "$sources"
