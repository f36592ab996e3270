#!/bin/sh
# Usage: try-upgrade.sh APT_CONFIGURATION MAJOR [PACKAGE+ | PACKAGE-]...
# Fetches the lists and asks apt what the upgrade would do. Prints "blocks: WHY" for whatever stands against it,
# "kernel: RELEASE" for the newest kernel afterwards, and "series: RELEASE" for the newest of each series on offer.
set -eu
export LC_ALL=C
configuration=$1 major=$2
shift 2

refuse() {
    echo "blocks: $1 $(printf '%s\n' "$2" | grep -E '^E:|(Depends|Breaks|Conflicts):' | tr -s '\n ' '  ')"
    exit
}

answer=$(apt-get -c "$configuration" update --error-on=any 2>&1) ||
    refuse "A repository does not have the new release. Disable it, or see pve_extra_source_rewrites." "$answer"
plan=$(apt-get -c "$configuration" --simulate dist-upgrade "$@" 2>&1) ||
    refuse "apt finds no way to upgrade${1:+ with $*}. For a package of Debian's non-free parts, see pve_debian_mirror." "$plan"

needed='proxmox-ve|pve-manager|openssh-server|zfsutils-linux|ceph-(osd|mon)|linstor-[a-z]+|drbd-utils|[^ ]+-dkms'
removed=$(printf '%s\n' "$plan" | sed -En "s/^(Remv|Purg) ($needed)[ :].*/\\2/p" | xargs)
[ -z "$removed" ] ||
    echo "blocks: apt would remove $removed. Check that each repository is enabled, and that linux-image-amd64 is not installed."
printf '%s\n' "$plan" | grep -q "^Inst pve-manager [^(]*($major\\." ||
    echo "blocks: apt would not upgrade Proxmox to $major. Check that its repository is enabled, and \`apt-mark showhold\`."

{
    printf '%s\n' "$plan" | sed -En 's/^Inst proxmox-kernel-([0-9][^ ]*-pve)(-signed)? .*/\1/p'
    find /boot -maxdepth 1 -name 'vmlinuz-*' | cut -d - -f 2-
} | sort --version-sort | sed -n '$s/^/kernel: /p'

apt-cache -c "$configuration" search --names-only '^proxmox-headers-[0-9].*-pve$' | sed 's/^proxmox-headers-//; s/ .*//' |
    sort --version-sort --reverse | awk -F . '!seen[$1 "." $2]++ { print "series: " $0 }'
