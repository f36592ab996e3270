#!/bin/bash
# Stands in for what needs Proxmox's kernel or NVIDIA's card.
# shellcheck source=tests/lab/vendors/programs/shared.sh
. /usr/local/lib/lab-vendors/programs/shared.sh

uname() {
    if [[ $* == -r ]]; then cat $OWN/running-kernel; else /usr/bin/uname "$@"; fi
}

# The real program, reading a made-up bus.
lspci() {
    /usr/bin/lspci -A linux-sysfs -O sysfs.path=$OWN/pci "$@"
}

update-initramfs() {
    rm -rf $OWN/initramfs
    cp -r /etc/modprobe.d $OWN/initramfs
}

# Once loaded, the module works until the next boot, whatever becomes of its file.
nvidia-smi() {
    if has_module nvidia-current && [[ ! -e /run/stand-in/nouveau ]]; then
        : >/run/stand-in/nvidia
    fi
    [[ -e /run/stand-in/nvidia ]] || {
        echo "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."
        exit 9
    }
    version_of nvidia-smi | cut -d : -f 2
}

"${0##*/}" "$@"
