#!/bin/sh
# Usage: boot.sh WANTS_MICROCODE
# Works out what the boot loader and the processor need for the new release, and only reads. It prints lines of:
#   package: NAME+ or NAME-    to install or remove with the upgrade      does: TEXT     for the operator
#   debconf: SELECTION         to set before it                           blocks: TEXT   for the operator
#   mends: EXPRESSION          a finding of the checker that this ends    kernels: LIST  those on an EFI partition
set -eu
readonly LOADER=/sys/firmware/efi/efivars/LoaderInfo-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f

is_installed() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

is_started_by_systemd_boot() {
    [ -e $LOADER ] && tr -d '\0' <$LOADER | grep -qa systemd-boot
}

# proxmox-boot-tool skips a partition that it cannot use, with a warning and the exit code 0.
partitions=''
if [ -e /etc/kernel/proxmox-boot-uuids ]; then
    partitions=$(proxmox-boot-tool status 2>/dev/null | grep 'is configured with: .*(versions: ') ||
        echo "blocks: proxmox-boot-tool has no partition to put the new kernel on. See \`proxmox-boot-tool status\`."
    printf '%s\n' "$partitions" | sed -n 's/.*configured with:/kernels:/p'
fi

# From Debian 13 on, this package writes to the EFI partition by itself, and its removal erases the loader there.
# So it goes in the same step that would have upgraded it.
if is_installed systemd-boot; then
    if [ -z "$partitions" ] && is_started_by_systemd_boot; then
        echo "note: systemd-boot starts this node without proxmox-boot-tool, so its package stays."
    elif dpkg --compare-versions "$(dpkg-query --show --showformat '${Version}' systemd-boot)" ge 253 &&
        is_started_by_systemd_boot && bootctl --print-esp-path >/dev/null 2>&1; then
        echo "blocks: Removing the package systemd-boot would erase the boot loader. Unmount $(bootctl --print-esp-path) first."
    else
        echo 'package: systemd-boot-'
        echo 'mends: systemd-boot (meta-)?package installed'
        echo 'does: Removes the package systemd-boot, as Proxmox 9 asks.'
    fi
fi

# proxmox-boot-tool needs these two of its parts.
case $partitions in
*' uefi (versions: '* | *' systemd-boot (versions: '*)
    if is_installed systemd-boot || ! is_installed systemd-boot-efi || ! is_installed systemd-boot-tools; then
        printf 'package: %s+\n' systemd-boot-efi systemd-boot-tools
        echo 'does: Installs systemd-boot-efi and systemd-boot-tools, which this node boots with.'
    fi
    ;;
esac

if [ -d /sys/firmware/efi ] && [ -z "$partitions" ] && ! is_started_by_systemd_boot && mountpoint --quiet /boot/efi; then
    if ! is_installed grub-efi-amd64 && [ "$(dpkg --print-architecture)" = amd64 ]; then
        echo 'package: grub-efi-amd64+'
        echo 'mends: grub-efi-amd64 meta-package not installed'
        echo 'does: Installs grub-efi-amd64, so that the new GRUB reaches the EFI partition.'
    fi
    if [ -f /boot/efi/EFI/BOOT/BOOTX64.efi ] &&
        ! debconf-show grub-efi-amd64 grub-pc 2>/dev/null | grep -q 'force_efi_extra_removable: *true$'; then
        echo 'debconf: grub-efi-amd64 grub2/force_efi_extra_removable boolean true'
        echo 'mends: Removable bootloader found'
        echo 'does: Has GRUB update the removable boot loader too.'
    fi
fi

case $(grep -m 1 '^vendor_id' /proc/cpuinfo) in
*GenuineIntel) microcode=intel-microcode ;;
*AuthenticAMD) microcode=amd64-microcode ;;
*) exit 0 ;;
esac
if ! is_installed $microcode; then
    echo "mends: $microcode"
    if [ "$1" = True ]; then
        echo "package: $microcode+"
        echo "does: Installs $microcode, from Debian's non-free-firmware. pve_install_microcode=false leaves it out."
    fi
fi
