#!/bin/bash
# Builds DKMS modules outside dpkg, where one that fails would leave the packages half installed.
#
#   modules.sh try 'KERNEL...' APT_CONFIGURATION APT_ARGUMENT...
#       builds the modules that the host would have after `apt-get install APT_ARGUMENT...`, and installs nothing
#   modules.sh pause
#       keeps packages from building their modules
#   modules.sh build [KERNEL...]
#       ends the pause and builds; by default for the running and the newest kernel
#
# Each module that does not build gives a line "fails: MODULE/VERSION on KERNEL: WHY".
set -euo pipefail
shopt -s nullglob
export LC_ALL=C
readonly PAUSE=/etc/dkms/no-autoinstall MARK='# Written by the role kernel-modules, which removes it again.'

# The newest version of each module that DKMS knows, as MODULE/VERSION.
modules() {
    local source
    for source in /var/lib/dkms/*/*/source/dkms.conf; do
        cut -d / -f 5,6 <<<"$source"
    done | sort --version-sort | awk -F / '{ newest[$1] = $0 } END { for (name in newest) print newest[name] }' | sort
}

is_installed() { # MODULE/VERSION KERNEL
    [[ $(dkms status "$1" -k "$2" 2>/dev/null) == *': installed'* ]]
}

# The folders of the modules that DKMS knows, and of those that packages have brought during a pause.
sources() {
    local module conf
    for module in $(modules); do readlink -f "/var/lib/dkms/$module/source"; done
    for conf in /usr/src/*/dkms.conf; do
        ! dpkg-query --search "$conf" &>/dev/null || echo "${conf%/*}"
    done
}

add() { # FOLDER
    local source output
    for source in /var/lib/dkms/*/*/source; do
        [[ ! $source -ef $1 ]] || return 0
    done
    output=$(dkms add "$1" 2>&1) || echo "fails: ${1##*/} on any kernel: ${output//$'\n'/ }"
}

attempt() { # build|install MODULE/VERSION KERNEL
    local output why
    output=$(nice dkms "$1" "$2" -k "$3" 2>&1) && return
    why=$(grep -hs -m 1 -E 'error[: ]' "/var/lib/dkms/$2/build/make.log" || grep -m 1 -A 1 Error <<<"$output" || tail -n 1 <<<"$output")
    echo "fails: $2 on $3: ${why//$'\n'/ }"
    return 1
}

pause() {
    mkdir -p "${PAUSE%/*}"
    [[ -e $PAUSE ]] || echo "$MARK" >$PAUSE
}

build() {
    local source kernel module is_new
    ! grep -qsxF "$MARK" $PAUSE || rm $PAUSE
    command -v dkms >/dev/null || return 0
    for source in $(sources); do add "$source"; done
    (($#)) || set -- "$(uname -r)" "$(printf '%s\n' /boot/vmlinuz-* | sort --version-sort | tail -n 1 | cut -d - -f 2-)"
    for kernel; do
        is_new=''
        for module in $(modules); do
            is_installed "$module" "$kernel" || ! attempt install "$module" "$kernel" || is_new=1
        done
        if [[ $is_new ]]; then
            echo "built: $kernel"
            [[ ! -e /boot/initrd.img-$kernel ]] || update-initramfs -u -k "$kernel" >&2
        fi
    done
}

# Unpacks whatever apt would install, without running the packages' scripts.
unpack() { # APT_CONFIGURATION APT_ARGUMENT...
    local plan packages deb
    plan=$(apt-get -c "$1" install --simulate --no-install-recommends "${@:2}") || return
    mapfile -t packages < <(sed -En 's/^Inst ([^ ]+) [^(]*[(]([^ ]+) .*/\1=\2/p' <<<"$plan")
    ((${#packages[@]})) || return 0
    (cd "$folder/debs" && apt-get -c "$1" download "${packages[@]}") || return
    for deb in "$folder"/debs/*.deb; do
        dpkg-deb --fsys-tarfile "$deb" | tar --extract --keep-directory-symlink --directory "$folder/root" || return
        rm "$deb"
    done
}

try() {
    local sources owners=() source
    folder=$(mktemp --directory /var/tmp/kernel-modules.XXXXXX)
    trap 'rm -rf --one-file-system "$folder"' EXIT
    chmod 755 "$folder"
    install --directory --owner _apt "$folder/debs"
    mkdir -p "$folder"/{dkms,root/var/lib/dkms,root/usr/{bin,sbin,lib,lib64}}
    ln -s usr/{bin,sbin,lib,lib64} "$folder/root"

    mapfile -t sources < <(sources | sort --unique)
    for source in "${sources[@]}"; do
        mapfile -t -O ${#owners[@]} owners < <(dpkg-query --search "$source/dkms.conf" 2>/dev/null | cut -d : -f 1)
    done
    if ! unpack "${@:2}" dkms gcc make "${owners[@]}" &>"$folder/log"; then
        echo "fails: any module on $1: What the build needs cannot be had. $(tail -n 3 "$folder/log" | tr '\n' ' ')"
        return
    fi
    unshare --mount --propagation private bash "$0" try-inside "$folder" "$1" "${sources[@]}"
}

# A later release's headers need its compiler and its C library. In this process alone, the unpacked packages lie over
# /usr, which is then read-only, and DKMS has an empty tree.
try-inside() { # FOLDER 'KERNEL...' SOURCE...
    local folder=$1 kernels found kernel module conf installed
    read -ra kernels <<<"$2"
    installed=$(dkms status 2>/dev/null || true)
    mount --no-mtab --types overlay --options "ro,lowerdir=$folder/root/usr:/usr" overlay /usr
    [[ -d /var/lib/dkms ]] || mount --no-mtab --types overlay --options "ro,lowerdir=$folder/root/var/lib:/var/lib" overlay /var/lib
    mount --no-mtab --bind "$folder/dkms" /var/lib/dkms
    hash -r

    for conf in "$folder"/root/usr/src/*/dkms.conf; do
        conf=${conf#"$folder/root"}
        add "${conf%/*}"
    done
    for found in "${@:3}"; do add "$found"; done
    # Headers that come along belong to a kernel that the next update brings.
    for found in "$folder"/root/usr/lib/modules/*/; do
        [[ ! -L $found/build && ! -d $found/build ]] || kernels+=("$(basename "$found")")
    done
    for kernel in $(printf '%s\n' "${kernels[@]}" | sort --unique); do
        for module in $(modules); do
            [[ $(grep -F "$module, $kernel," <<<"$installed") == *': installed'* ]] || attempt build "$module" "$kernel" || true
        done
    done
}

"$@"
