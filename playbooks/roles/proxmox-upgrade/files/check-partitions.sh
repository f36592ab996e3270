#!/bin/sh
# Usage: check-partitions.sh KERNELS [ROOT]
# Prints "blocks: WHY" unless proxmox-boot-tool can copy that many more kernels to each EFI partition. It copies before it
# removes old ones, and its failure breaks the kernel's package in the middle of the upgrade.
set -eu
kernels=$1 root=${2:-}
[ -e "$root/etc/kernel/proxmox-boot-uuids" ] || exit 0

largest() {
    { echo 0; stat --dereference --format %s "$@" 2>/dev/null || true; } | sort -n | tail -n 1
}

# DEVICE: one that is mounted already cannot be mounted read-only too.
free_mib() {
    if findmnt --source "$1" >/dev/null; then
        df --block-size=1M --output=avail "$1"
    else
        # shellcheck disable=SC2016 # For the inner shell.
        unshare --mount sh -c 'mount -o ro "$0" /tmp && df --block-size=1M --output=avail /tmp' "$1"
    fi
}

if [ -f "$root/etc/kernel/cmdline" ] && ! head -n 1 "$root/etc/kernel/cmdline" | grep -q 'root='; then
    echo "blocks: /etc/kernel/cmdline has no root= in its first line, so proxmox-boot-tool would fail on each new kernel."
fi

needed=$((kernels * ($(largest "$root"/boot/vmlinuz-*) + $(largest "$root"/boot/initrd.img-*)) / 1048576))
status=$(proxmox-boot-tool status 2>/dev/null) || true
uuids=$(cat "$root/etc/kernel/proxmox-boot-uuids")
for uuid in $uuids; do
    device=$root/dev/disk/by-uuid/$uuid
    if [ ! -e "$device" ]; then
        echo "note: The EFI partition $uuid is missing, and gets no new kernel. If it is gone for good, run \`proxmox-boot-tool clean\`."
    elif ! free=$(free_mib "$device"); then
        echo "blocks: The EFI partition $uuid cannot be mounted, and would keep its old kernels. See \`proxmox-boot-tool status\`."
    elif ! printf '%s\n' "$status" | grep -q "^$uuid is configured with: .*(versions: "; then
        echo "blocks: The EFI partition $uuid has no boot loader. See \`proxmox-boot-tool init\`."
    elif [ "${free##*[!0-9]}" -lt "$needed" ]; then
        echo "blocks: The EFI partition $uuid has ${free##*[!0-9]} MiB free, and the upgrade needs $needed." \
            "Unpin or purge a kernel of \`proxmox-boot-tool kernel list\`, or see pve_spare_efi_kernels."
    fi
done
