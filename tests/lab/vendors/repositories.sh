#!/bin/bash
# Builds signed apt repositories under /srv/vendor, laid out as the vendors' own are.
set -euo pipefail
HERE=$(dirname "$(readlink -f "$0")")
readonly PROGRAMS=$HERE/programs

root=$(mktemp -d)
export GNUPGHOME=$root.gnupg
mkdir -m 700 "$GNUPGHOME"
gpg --quiet --batch --passphrase '' --quick-generate-key lab@vendor.example ed25519 sign never

# `into` chooses where packages go. The next few functions fill one, and `package` closes it.
into() { # VENDOR SUITE COMPONENT
    repository=/srv/vendor/$1 index=dists/$2/$3/binary-$(dpkg --print-architecture)
    mkdir -p "$repository/$index"
    : >>"$repository/$index/Packages"
}

put() { # PATH [TEXT]
    mkdir -p "$root${1%/*}"
    printf '%b\n' "${2:-}" >"$root$1"
}

programs() { # SCRIPT NAME...
    mkdir -p "$root/usr/bin"
    for name in "${@:2}"; do ln -s "$PROGRAMS/$1.sh" "$root/usr/bin/$name"; done
}

script() { # postinst|prerm|postrm TEXT
    put "/DEBIAN/$1" "#!/bin/sh\n$2"
    chmod 755 "$root/DEBIAN/$1"
}

# A service that holds a port open, and that its package starts as Debian's do.
listener() { # NAME PORT
    put "/usr/lib/systemd/system/$1.service" "[Service]\nExecStart=systemd-socket-activate --accept --listen $2 true
StandardError=null\n[Install]\nWantedBy=multi-user.target"
    script postinst "systemctl daemon-reload; [ -n \"\$2\" ] || systemctl enable $1; deb-systemd-invoke start $1"
}

package() { # NAME VERSION [DEPENDS [FIELD]]
    local control="Package: $1\nVersion: $2\nArchitecture: all\nMaintainer: lab@vendor.example\nDescription: stand-in"
    control+="${3:+\nDepends: $3}${4:+\n$4}"
    local file=$index/$1_${2#*:}.deb
    put /DEBIAN/control "$control"
    chmod 755 "$root"
    dpkg-deb --build -Znone "$root" "$repository/$file" >/dev/null
    printf '%b\nFilename: %s\nSize: %s\nSHA256: %s\n\n' "$control" "$file" "$(stat -c %s "$repository/$file")" \
        "$(sha256sum <"$repository/$file" | cut -c 1-64)" >>"$repository/$index/Packages"
    rm -r "${root:?}"/*
}

kernel() { # RELEASE
    put "/boot/vmlinuz-$1"
    put "/usr/lib/modules/$1/modules.order"
    package "proxmox-kernel-$1-signed" "${1%-pve}" '' "Provides: proxmox-kernel-$1"
    put "/usr/lib/modules/$1/build/Makefile"
    script postinst "! command -v dkms >/dev/null || dkms autoinstall -k $1 || true"
    package "proxmox-headers-$1" "${1%-pve}"
}

series() { # RELEASE
    kernel "$1"
    package "proxmox-kernel-$(cut -d . -f 1,2 <<<"$1")" "${1%-pve}" "proxmox-kernel-$1-signed"
}

dkms_module() { # MODULE
    put "/usr/src/$1/dkms.conf" "$1"
    script postinst 'dkms autoinstall || true'
    script prerm "rm -f /lib/modules/*/updates/dkms/$1.ko"
}

debian() { # SUITE NUMBER DRIVER_VERSION
    into debian.org "$1" main
    script postinst "echo $2.0 >/etc/debian_version
sed -i 's/bookworm/$1/; s/\\\\<12\\\\>/$2/' /usr/lib/os-release"
    package stand-in-release "$2"
    programs kernel dkms
    package dkms 9:1
    into debian.org "$1" contrib
    package nvidia-support 9:1
    into debian.org "$1" non-free-firmware
    package firmware-nvidia-gsp "9:$3"
    into debian.org "$1" non-free
    dkms_module nvidia-current
    package nvidia-kernel-dkms "9:$3" 'dkms, nvidia-support, firmware-nvidia-gsp'
    programs kernel nvidia-smi
    package nvidia-smi "9:$3"
    package libcuda1 "9:$3"
}

proxmox() { # SUITE VERSION DEFAULT_KERNEL
    into proxmox "$1" pve-no-subscription
    series "$3"
    package proxmox-default-kernel "$2" "proxmox-kernel-$(cut -d . -f 1,2 <<<"$3")"
    package proxmox-default-headers "$2" "proxmox-headers-$3"
    programs proxmox proxmox-boot-tool
    package proxmox-kernel-helper "$2"
    pve_manager "$2"
    package proxmox-ve "$2" 'pve-manager, proxmox-default-kernel, proxmox-kernel-helper'
}

# A test can have something happen, once, in the middle of the upgrade.
pve_manager() { # VERSION
    local hook=/var/lib/stand-in/during-$1 unit
    programs proxmox pveversion pvecm pvesm pve8to9 ha-manager qm pct ceph
    for unit in pvedaemon pveproxy pvestatd; do
        put /usr/lib/systemd/system/$unit.service '[Service]\nExecStart=sleep infinity'
    done
    script postinst "[ ! -e $hook ] || { mv $hook $hook.ran && sh $hook.ran; }"
    package pve-manager "$1"
}

linbit() { # SUITE VERSION
    into linbit "$1" drbd-9
    dkms_module drbd
    package drbd-dkms "$2" dkms
    programs kernel drbdadm drbdsetup
    package drbd-utils "9:$2"
    programs linstor linstor
    package linstor-client "$2"
    listener linstor-satellite 3366
    package linstor-satellite "$2"
    listener linstor-controller 3370
    package linstor-controller "$2"
    put /usr/share/perl5/PVE/Storage/Custom/LINSTORPlugin.pm
    package linstor-proxmox "$2"
}

# The image `docker` has the real programs, which a test hides until these are installed.
docker() {
    into docker bookworm stable
    script postinst 'mv /srv/hidden/dockerd /usr/sbin && systemctl start docker'
    package docker-ce 1
    package docker-ce-cli 1
    package containerd.io 1
    script postinst 'mv /srv/hidden/docker-compose /usr/libexec/docker/cli-plugins'
    package docker-compose-plugin 1
    gpg --export --armor >"$repository/gpg"
}

sign() { # the folder of a suite
    local file
    {
        printf 'Suite: %s\nCodename: %s\nDate: %s\nSHA256:\n' "${1##*/}" "${1##*/}" "$(date -Ru -d yesterday)"
        for file in "$1"/*/*/Packages; do
            echo " $(sha256sum <"$file" | cut -c 1-64) $(stat -c %s "$file") ${file#"$1"/}"
        done
    } | gpg --quiet --clearsign >"$1/InRelease"
}

install -D <(gpg --export) /srv/vendor/key.gpg --mode 644

debian bookworm 12 535.261.03
debian trixie 13 550.163.01
proxmox bookworm 8.4.1 6.8.12-11-pve
pve_manager 8.4.14
for release in 6.5.11-8-pve 6.8.4-2-pve 6.8.8-1-pve 6.8.12-4-pve 6.8.12-9-pve; do kernel $release; done
series 6.2.16-20-pve
series 6.5.13-6-pve
proxmox trixie 9.0.11 6.14.11-4-pve
linbit proxmox-8 1.31
linbit proxmox-9 1.32
install -D --mode 644 /srv/vendor/key.gpg "$root/etc/apt/trusted.gpg.d/linbit-keyring.gpg"
package linbit-keyring 1
cp "$repository/$index/linbit-keyring_1.deb" /srv/vendor/linbit/linbit-keyring.deb
docker

for suite in /srv/vendor/*/dists/*; do sign "$suite"; done
gpgconf --kill all
rm -r "$root" "$GNUPGHOME"
