#!/bin/bash
# Stands in for proxmox-boot-tool and the firmware. $OWN/firmware names the loader of a node that boots with UEFI.
# shellcheck source=tests/lab/vendors/programs/shared.sh
. /usr/local/lib/lab-vendors/programs/shared.sh

readonly PIN=/etc/kernel/proxmox-boot-pin MANUAL=/etc/kernel/proxmox-boot-manual-kernels PARTITIONS=/etc/kernel/proxmox-boot-uuids
readonly ONCE=/etc/kernel/next-boot-pin

installed_kernels() {
    find /boot -name 'vmlinuz-*-pve' | sed 's/.*vmlinuz-//' | sort -V
}

# The running one, the two newest, the newest of the series before, and the pinned one.
automatic_kernels() {
    local series
    series=$(installed_kernels | cut -d . -f 1,2 | uniq | tail -n 2 | head -n 1)
    { cat $OWN/running-kernel $PIN 2>/dev/null || true; installed_kernels | tail -n 2; installed_kernels | grep "^$series\." | tail -n 1; } | sort -u
}

proxmox-boot-tool() {
    case $* in
    'kernel list')
        echo 'Manually selected kernels:'
        cat $MANUAL 2>/dev/null || echo None.
        printf '\nAutomatically selected kernels:\n'
        automatic_kernels
        [[ ! -e $PIN ]] || printf '\nPinned kernel:\n%s\n' "$(<$PIN)"
        [[ ! -e $ONCE ]] || printf '\nKernel pinned on next-boot:\n%s\n' "$(<$ONCE)"
        ;;
    'kernel pin '*)
        [[ -e /boot/vmlinuz-$3 ]] || { echo "E: no kernel image found in /boot for '$3', not setting default." >&2 && exit 1; }
        echo "$3" >$PIN
        ;;
    refresh)
        # Until now, neither a new kernel nor a pin has reached the partition. One that is gone or will not mount is only warned of.
        [[ -e $PARTITIONS && ! -e $OWN/esp-is-stuck ]] || { echo 'WARN: skipping ESP sync.' >&2 && return; }
        automatic_kernels | sort -V >$OWN/esp
        cat $PIN 2>/dev/null >$OWN/esp-default || tail -n 1 $OWN/esp >$OWN/esp-default
        ;;
    status)
        [[ -e $PARTITIONS ]] || { echo "E: $PARTITIONS does not exist." >&2 && exit 2; }
        echo 'System currently booted with uefi'
        echo "$(<$PARTITIONS) is configured with: uefi (versions: $(paste -sd , $OWN/esp | sed 's/,/, /g'))"
        ;;
    *) echo "Invalid/unknown command '$1'." >&2 && exit 1 ;;
    esac
}

stand-in-firmware() {
    [[ -e $OWN/firmware ]] || return 0
    mount -t tmpfs tmpfs /sys/firmware
    mkdir -p /sys/firmware/efi/efivars
    [[ $(<$OWN/firmware) != systemd-boot ]] ||
        printf 'systemd-boot 252' | iconv -t UTF-16LE >/sys/firmware/efi/efivars/LoaderInfo-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f
    [[ ! -d /boot/efi ]] || mount --bind /boot/efi /boot/efi
}

# What the boot loader would do, and a record of each reboot.
stand-in-power() {
    if [[ $1 == off ]]; then
        rm -f "$SHARED/drbd-up-$NODE"
        event "down, with $({ guests_here vm && guests_here ct; } | wc -l) guests"
        return
    fi
    mkdir -p /run/stand-in
    stand-in-firmware
    { cat $OWN/esp-default || cat $PIN || installed_kernels | tail -n 1; } 2>/dev/null >$OWN/running-kernel
    grep -qrs '^blacklist nouveau' $OWN/initramfs || : >/run/stand-in/nouveau
    [[ ! -e $OWN/on-boot ]] || sh $OWN/on-boot
    event "up, with $(<$OWN/running-kernel)"
}

"${0##*/}" "$@"
