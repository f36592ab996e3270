#!/bin/sh
# Usage: boots-with.sh systemd-boot|grub
# Makes the node one that boots with UEFI, as Proxmox 8's installer leaves it: on ZFS, or on LVM with an old GRUB set-up.
set -eu

echo "$1" >/var/lib/stand-in/firmware
apt-get install --yes systemd-boot
if [ "$1" = systemd-boot ]; then
    apt-mark auto systemd-boot-efi
    echo 1A2B-3C4D >/etc/kernel/proxmox-boot-uuids
    proxmox-boot-tool refresh
else
    install -D /dev/null /boot/efi/EFI/BOOT/BOOTX64.efi
fi
stand-in-firmware
