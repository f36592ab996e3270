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

script() { # preinst|postinst|prerm|postrm TEXT
    put "/DEBIAN/$1" "#!/bin/sh\n$2"
    chmod 755 "$root/DEBIAN/$1"
}

# A service that tells its version to whoever connects, and that its package restarts as Debian's do.
listener() { # NAME PORT VERSION
    put "/usr/lib/systemd/system/$1.service" "[Service]\nExecStart=systemd-socket-activate --accept --inetd --listen $2 echo $3
StandardError=null\n[Install]\nWantedBy=multi-user.target"
    script postinst "systemctl daemon-reload; [ -n \"\$2\" ] || systemctl enable $1; deb-systemd-invoke restart $1"
}

list() { # FILE CONTROL
    printf '%s\nFilename: %s\nSize: %s\nSHA256: %s\n\n' "$2" "$1" "$(stat -c %s "$repository/$1")" \
        "$(sha256sum <"$repository/$1" | cut -c 1-64)" >>"$repository/$index/Packages"
}

# Offers one of Debian's real packages, which install.sh has downloaded.
adopt() { # FILE
    cp "$1" "$repository/$index"
    list "$index/${1##*/}" "$(dpkg-deb --field "$1")"
}

package() { # NAME VERSION [DEPENDS [FIELD]]
    local control="Package: $1\nVersion: $2\nArchitecture: all\nMaintainer: lab@vendor.example\nDescription: stand-in"
    control+="${3:+\nDepends: $3}${4:+\n$4}"
    local file=$index/$1_${2#*:}.deb
    put /DEBIAN/control "$control"
    chmod 755 "$root"
    dpkg-deb --build -Znone "$root" "$repository/$file" >/dev/null
    list "$file" "$(printf %b "$control")"
    rm -r "${root:?}"/*
}

# A hook that fails, such as DKMS's, fails the kernel's package. The headers' package runs no hook.
kernel() { # RELEASE
    local major minor
    IFS=. read -r major minor _ <<<"$1"
    put "/boot/vmlinuz-$1"
    put "/usr/lib/modules/$1/modules.order"
    script postinst "[ ! -d /etc/kernel/postinst.d ] || run-parts --exit-on-error --arg=$1 /etc/kernel/postinst.d"
    package "proxmox-kernel-$1-signed" "${1%-pve}" '' "Provides: proxmox-kernel-$1"
    put "/usr/src/linux-headers-$1/include/series.h" "#define SERIES $((major * 100 + minor))"
    mkdir -p "$root/usr/lib/modules/$1"
    ln -s "/usr/src/linux-headers-$1" "$root/usr/lib/modules/$1/build"
    package "proxmox-headers-$1" "${1%-pve}"
}

series() { # RELEASE
    kernel "$1"
    package "proxmox-kernel-$(cut -d . -f 1,2 <<<"$1")" "${1%-pve}" "proxmox-kernel-$1-signed"
    package "proxmox-headers-$(cut -d . -f 1,2 <<<"$1")" "${1%-pve}" "proxmox-headers-$1"
}

# The package's scripts are those that Debian gives every such module.
dkms_module() { # MODULE VERSION [LAST_SERIES]
    put "/usr/src/$1-$2/dkms.conf" "PACKAGE_NAME=$1\nPACKAGE_VERSION=$2\nAUTOINSTALL=yes\nCLEAN=true
BUILT_MODULE_NAME[0]=$1\nDEST_MODULE_LOCATION[0]=/updates/dkms
MAKE[0]=\"gcc -c -I\$kernel_source_dir/include -DVERSION=$2 ${3:+-DLAST_SERIES=$3} -o $1.ko module.c\""
    cp "$HERE/module/module.c" "$root/usr/src/$1-$2"
    script postinst "[ \"\$1\" != configure ] || /usr/lib/dkms/common.postinst $1 $2 /usr/share/$1-dkms '' \"\$2\""
    script prerm "[ -z \"\$(dkms status -m $1 -v $2)\" ] || dkms remove -m $1 -v $2 --all"
}

debian() { # SUITE NUMBER DRIVER_VERSION DRIVER'S_LAST_SERIES
    into debian.org "$1" main
    script postinst "echo $2.0 >/etc/debian_version
sed -i 's/bookworm/$1/; s/\\\\<12\\\\>/$2/' /usr/lib/os-release"
    package stand-in-release "$2"
    adopt "$HERE/real/$1"/dkms_*.deb
    package grub-efi-amd64 "2.$2"
    into debian.org "$1" contrib
    package nvidia-support 9:1
    into debian.org "$1" non-free-firmware
    package firmware-nvidia-gsp "9:$3"
    package amd64-microcode "3.$2"
    package intel-microcode "3.$2"
    into debian.org "$1" non-free
    dkms_module nvidia-current "$3" "$4"
    package nvidia-kernel-dkms "9:$3" 'dkms, nvidia-support, firmware-nvidia-gsp'
    programs kernel nvidia-smi
    package nvidia-smi "9:$3"
    # The real one has this from nvidia-legacy-check, which knows more old cards than the GT 710.
    script preinst "grep -qs 0x128b /var/lib/stand-in/pci/devices/*/device || exit 0
debconf-show nvidia-legacy-check | grep -q 'check-for-unsupported-gpu: false' || { echo 'Aborting nvidia driver installation.'; exit 1; }"
    package libcuda1 "9:$3"
}

# Debian 13 splits off the tools, and leaves a package that writes to the EFI partition by itself.
systemd_boot() {
    into debian.org bookworm main
    package systemd-boot-efi 252
    package systemd-boot 252 'systemd-boot-efi (= 252)'
    into debian.org trixie main
    package systemd-boot-efi 257
    package systemd-boot-tools 257
    script postinst 'touch /var/lib/stand-in/systemd-boot-257-ran'
    package systemd-boot 257 'systemd-boot-efi (= 257), systemd-boot-tools'
}

proxmox() { # SUITE VERSION DEFAULT_KERNEL
    into proxmox "$1" pve-no-subscription
    series "$3"
    package proxmox-default-kernel "$2" "proxmox-kernel-$(cut -d . -f 1,2 <<<"$3")"
    package proxmox-default-headers "$2" "proxmox-headers-$(cut -d . -f 1,2 <<<"$3")"
    programs boot proxmox-boot-tool
    put /etc/kernel/postinst.d/zz-proxmox-boot '#!/bin/sh\nproxmox-boot-tool refresh'
    chmod 755 "$root/etc/kernel/postinst.d/zz-proxmox-boot"
    package proxmox-kernel-helper "$2"
    pve_manager "$2"
    package proxmox-ve "$2" 'pve-manager, proxmox-default-kernel, proxmox-kernel-helper'
}

# A test can have something happen, once, in the middle of the upgrade.
pve_manager() { # VERSION
    local hook=/var/lib/stand-in/during-$1 unit
    programs proxmox pveversion pvecm pvesh pvesm ha-manager qm pct
    programs checker pve8to9
    programs ceph ceph
    for unit in pvedaemon pveproxy pvestatd; do
        put /usr/lib/systemd/system/$unit.service '[Service]\nExecStart=sleep infinity'
    done
    # From 9 on it brings the enterprise repository under a new name, and no lab host may read that.
    if [[ $1 == 9* ]]; then
        put /etc/apt/sources.list.d/pve-enterprise.sources \
            'Types: deb\nURIs: file:/srv/vendor/enterprise\nSuites: trixie\nComponents: pve-enterprise'
        put /DEBIAN/conffiles /etc/apt/sources.list.d/pve-enterprise.sources
    fi
    script postinst "[ ! -e $hook ] || { mv $hook $hook.ran && sh $hook.ran; }"
    package pve-manager "$1"
}

linbit() { # SUITE DRBD_VERSION LINSTOR_VERSION...
    local version
    into linbit "$1" drbd-9
    dkms_module drbd "$2"
    package drbd-dkms "$2-1" dkms
    programs drbd drbdadm drbdsetup
    package drbd-utils "9:$2"
    programs linstor linstor
    package linstor-client "$2"
    put /usr/share/perl5/PVE/Storage/Custom/LINSTORPlugin.pm
    package linstor-proxmox "$2" 'drbd-utils, linstor-satellite (>= 1.27.0)'
    for version in "${@:3}"; do
        package linstor-common "$version-1"
        listener linstor-satellite 3366 "$version"
        package linstor-satellite "$version-1" "linstor-common (= $version-1)"
        listener linstor-controller 3370 "$version"
        package linstor-controller "$version-1" "linstor-common (= $version-1)"
    done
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

debian bookworm 12 535.261.03 608
debian trixie 13 550.163.01 616
systemd_boot
proxmox bookworm 8.4.10 6.8.12-11-pve
pve_manager 8.4.14
for release in 6.5.11-8-pve 6.8.4-2-pve 6.8.8-1-pve 6.8.12-4-pve 6.8.12-9-pve; do kernel $release; done
series 6.2.16-20-pve
series 6.5.13-6-pve
kernel 6.11.11-2-pve
proxmox trixie 9.1.1 6.17.2-1-pve
series 6.14.11-4-pve
linbit proxmox-8 9.2.14 1.30.4 1.31.3
linbit proxmox-9 9.2.15 1.32.1
install -D --mode 644 /srv/vendor/key.gpg "$root/etc/apt/trusted.gpg.d/linbit-keyring.gpg"
package linbit-keyring 1
cp "$repository/$index/linbit-keyring_1.deb" /srv/vendor/linbit/linbit-keyring.deb
docker

for suite in /srv/vendor/*/dists/*; do sign "$suite"; done
gpgconf --kill all
rm -r "$root" "$GNUPGHOME"
