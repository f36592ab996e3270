#!/bin/bash
# Stands in for what needs Proxmox's kernel, NVIDIA's card or DRBD 9, by the name that it is called by.
set -euo pipefail
shopt -s nullglob
readonly OWN=/var/lib/stand-in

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

module_file() {
    echo "/lib/modules/$2/updates/dkms/$1.ko"
}

# A module builds for a kernel that has headers, unless $OWN/MODULE-breaks-on names that kernel.
dkms() {
    local source module folder kernel status=0
    for source in /usr/src/*/dkms.conf; do
        module=$(<"$source")
        [[ $1 != status || $(echo /lib/modules/*/updates/dkms/"$module".ko) ]] || echo "$module/1.0: added"
        for folder in /lib/modules/*-pve; do
            kernel=${folder##*/}
            if [[ $1 == status ]]; then
                [[ ! -e $(module_file "$module" "$kernel") ]] || echo "$module/1.0, $kernel, x86_64: installed"
            elif [[ ${3:-$kernel} == "$kernel" && -e $folder/build ]]; then
                build "$module" "$kernel" || status=10
            fi
        done
    done
    return $status
}

build() {
    if grep -qsxF "$2" "$OWN/$1-breaks-on"; then
        echo "Error! Bad return status for module build on kernel: $2" >&2
        return 1
    fi
    install -D /dev/null "$(module_file "$1" "$2")"
}

# Once loaded, the module works until the next boot, whatever becomes of its file.
nvidia-smi() {
    if [[ -e $(module_file nvidia-current "$(uname -r)") && ! -e /run/stand-in/nouveau ]]; then
        : >/run/stand-in/nvidia
    fi
    [[ -e /run/stand-in/nvidia ]] || {
        echo "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."
        exit 9
    }
    dpkg-query --show --showformat '${Version}\n' nvidia-smi | cut -d : -f 2
}

drbdadm() {
    local version=8.4.11
    [[ ! -e $(module_file drbd "$(uname -r)") ]] || version=9.2.14
    printf 'DRBDADM_API_VERSION=2\nDRBD_KERNEL_VERSION=%s\nDRBDADM_VERSION=9.32.0\n' $version
}

drbdsetup() {
    cat /run/stand-in/drbd-status 2>/dev/null || echo '# No currently configured DRBD found.'
}

"${0##*/}" "$@"
