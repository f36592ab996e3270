#!/bin/bash
# Stands in for pve8to9, with those of its checks that a lab host can meet. It exits with 0 whatever it finds.
# shellcheck source=tests/lab/vendors/programs/shared.sh
. /usr/local/lib/lab-vendors/programs/shared.sh

declare -A counts=([PASS]=0 [SKIP]=0 [NOTICE]=0 [WARN]=0 [FAIL]=0) colours=([PASS]=32 [NOTICE]=1 [WARN]=33 [FAIL]='1;31')

# The colour ends after the line break, even in a pipe.
log() {
    counts[$1]=$((counts[$1] + 1))
    printf '%b%s: %b\n\e[0m' "${colours[$1]:+\\e[${colours[$1]}m}" "$1" "$2"
}

is_upgraded() {
    [[ $(version_of proxmox-ve) == 9* ]]
}

check_updates() {
    local names
    echo 'Checking for package updates..'
    names=$(apt-get --simulate dist-upgrade 2>/dev/null | awk '/^Inst/ { printf "%s%s", comma, $2; comma = ", " }') || true
    if [[ $names ]]; then log WARN "updates for the following packages are available:\n  $names"; else log PASS 'all packages up-to-date'; fi
    echo
}

check_cluster() {
    local offline
    [[ -e /etc/pve/corosync.conf ]] || return 0
    offline=$(($(all_nodes | wc -l) - $(members | wc -l)))
    ((offline == 0)) || log FAIL "$offline nodes are offline!"
}

check_roles() {
    local number
    number=$(grep -cs '^role:.*VM\.Monitor' /etc/pve/user.cfg) || return 0
    log NOTICE "Proxmox VE 9 replaced the ambiguously named 'VM.Monitor' privilege"
    log FAIL "$number custom role(s) use the to-be-dropped 'VM.Monitor' privilege and need to be adapted after the upgrade"
}

check_boot_loader() {
    if [[ ! -d /sys/firmware/efi ]]; then
        [[ -z $(version_of systemd-boot) ]] || log WARN 'systemd-boot package installed on legacy-boot system is not necessary'
        return
    fi
    if [[ ! -e /etc/kernel/proxmox-boot-uuids ]]; then
        [[ $(version_of grub-efi-amd64) ]] || log WARN 'System booted in uefi mode but grub-efi-amd64 meta-package not installed'
        if [[ -f /boot/efi/EFI/BOOT/BOOTX64.efi && $(debconf-show grub-efi-amd64) != *'extra_removable: true'* ]]; then
            log WARN "Removable bootloader found at '/boot/efi/EFI/BOOT/BOOTX64.efi'\nRun the following command:\necho ..."
        fi
    elif ! is_upgraded && [[ $(proxmox-boot-tool status) == *' uefi (versions:'* ]]; then
        log SKIP 'not yet upgraded, systemd-boot still needed for bootctl'
        return
    fi
    [[ -z $(version_of systemd-boot) ]] || log FAIL "systemd-boot meta-package installed. Remove 'systemd-boot'"
}

# It is enough for the real one that apt knows the package. Only the version for 9 also fails where apt does not.
check_microcode() {
    local package
    case $(grep -m 1 ^vendor_id /proc/cpuinfo) in
    *GenuineIntel) package=intel-microcode ;;
    *AuthenticAMD) package=amd64-microcode ;;
    *) return ;;
    esac
    [[ $(apt-cache policy $package) != *'Candidate: '[0-9]* ]] || return 0
    ! is_upgraded || log FAIL "unable to determine installed $package version."
    log WARN "The matching CPU microcode package '$package' could not be found!\n\tapt install $package"
}

pve8to9() {
    local level text
    [[ $* == --full ]] || unknown "$@"
    check_updates
    check_cluster
    if [[ -f /etc/udev/rules.d/70-persistent-net.rules ]]; then
        log WARN "Old udev rules file '/etc/udev/rules.d/70-persistent-net.rules' for NIC-pinning found - NICs are likely to be renamed"
    fi
    check_roles
    check_boot_loader
    [[ -z $(echo /var/lib/dkms/*/*/source) ]] || log WARN 'dkms modules found, this might cause issues during upgrade.'
    check_microcode
    # Any other finding that a test wants.
    [[ ! -e $OWN/pve8to9 ]] || while read -r level text; do log "${level%:}" "$text"; done <$OWN/pve8to9
    printf '\n= SUMMARY =\n\nTOTAL:    %s\n' $((counts[PASS] + counts[SKIP] + counts[NOTICE] + counts[WARN] + counts[FAIL]))
    printf '\e[32mPASSED:   %s\n\e[0mSKIPPED:  %s\nWARNINGS: %s\nFAILURES: %s\n' "${counts[PASS]}" "${counts[SKIP]}" "${counts[WARN]}" "${counts[FAIL]}"
}

"${0##*/}" "$@"
