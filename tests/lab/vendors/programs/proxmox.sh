#!/bin/bash
# Stands in for Proxmox's and Ceph's programs, by the name that it is called by. The cluster's state is under
# /etc/pve, which the lab's hosts share, and the node's own is under /var/lib/stand-in.
set -euo pipefail
readonly SHARED=/etc/pve/stand-in OWN=/var/lib/stand-in NODE=$HOSTNAME

unknown() {
    echo "ERROR: unknown command '${0##*/} $*'" >&2
    exit 255
}

event() {
    echo "$NODE $*" >>$SHARED/events
}

version() {
    dpkg-query --show --showformat '${Version}' pve-manager
}

pveversion() {
    echo "pve-manager/$(version)/2a5fa54a8503f96d (running kernel: $(uname -r))"
}

all_nodes() {
    awk '$1 == "name:" { name = $2 } $1 == "ring0_addr:" { print name, $2 }' /etc/pve/corosync.conf
}

# A node is a member while its corosync really listens. One whose own does not is alone.
members() {
    local name address
    while read -r name address; do
        if [[ $name == "$NODE" ]] ||
            { systemctl is-active --quiet corosync.socket && timeout 20 bash -c ": </dev/tcp/$address/5405" 2>/dev/null; }; then
            echo "$name $address"
        fi
    done < <(all_nodes)
}

pvecm() {
    [[ $* == status ]] || unknown "$@"
    [[ -e /etc/pve/corosync.conf ]] || {
        echo "Error: Corosync config '/etc/pve/corosync.conf' does not exist - is this node part of a cluster?" >&2
        exit 2
    }
    local present total expected quorum quorate=No flags=''
    present=$(members)
    total=$(wc -l <<<"$present") expected=$(all_nodes | wc -l)
    quorum=$((expected / 2 + 1))
    if ((total >= quorum)); then quorate=Yes flags=Quorate; else quorum+=' Activity blocked'; fi
    printf '%s\n' 'Cluster information' ------------------- 'Name:             lab' '' \
        'Quorum information' ------------------ "Nodes:            $total" "Quorate:          $quorate" '' \
        'Votequorum information' ---------------------- "Expected votes:   $expected" "Highest expected: $expected" \
        "Total votes:      $total" "Quorum:           $quorum  " "Flags:            $flags " '' \
        'Membership information' ---------------------- '    Nodeid      Votes Name'
    awk -v own="$NODE" '{ printf "0x%08x          1 %s%s\n", NR, $2, $1 == own ? " (local)" : "" }' <<<"$present"
}

pvesm() {
    local type name status unit=''
    case $1 in
    status)
        [[ $(version) == 8* ]] || unit=' (KiB)'
        echo "Name             Type     Status     Total$unit      Used$unit Available$unit        %"
        while read -r type name; do
            status=active
            [[ ! -e /run/stand-in/inactive-$name ]] || status=inactive
            printf '%-12s %8s %10s %15s %15s %15s %7s%%\n' "$name" "${type%:}" $status 1000 100 900 10.00
        done < <(grep -E '^[a-z]+: ' /etc/pve/storage.cfg)
        ;;
    add)
        [[ $2 == drbd && -e /usr/share/perl5/PVE/Storage/Custom/LINSTORPlugin.pm ]] || unknown "$@"
        ! grep -qx "[a-z]*: $3" /etc/pve/storage.cfg || unknown "$@" "(already defined)"
        printf '\n%s: %s\n' "$2" "$3" >>/etc/pve/storage.cfg
        pvesm set "${@:3}"
        ;;
    set)
        name=$2
        for ((i = 3; i < $#; i += 2)); do
            local key=${!i#--} next=$((i + 1))
            [[ $key =~ ^(resourcegroup|controller|content|nodes)$ ]] || unknown "$@"
            # Proxmox writes lists in an order of its own.
            sed -i -e "/^drbd: $name\$/,/^\$/{/^\t$key /d}" \
                -e "/^drbd: $name\$/a\\\\t$key $(tr , '\n' <<<"${!next}" | sort -r | paste -sd,)" /etc/pve/storage.cfg
        done
        ;;
    *) unknown "$@" ;;
    esac
}

pve8to9() {
    [[ $* == --full ]] || unknown "$@"
    local findings=('PASS: all packages up-to-date')
    [[ ! -e $OWN/pve8to9 ]] || mapfile -t -O 1 findings <$OWN/pve8to9
    [[ ! -x /usr/bin/dkms ]] || findings+=('WARN: dkms modules found, this might cause issues during upgrade.')
    if [[ -e /etc/pve/corosync.conf && $(members) != "$(all_nodes)" ]]; then
        findings+=('FAIL: 1 nodes are offline!')
    fi
    count() { printf '%s\n' "${findings[@]}" | grep -c "^$1" || true; }
    printf '\e[1;33m%s\e[0m\n' "${findings[@]}" '' '= SUMMARY =' '' "TOTAL:    ${#findings[@]}" "PASSED:   $(count PASS)" \
        'SKIPPED:  0' "WARNINGS: $(count WARN)" "FAILURES: $(count FAIL)"
}

# $SHARED/guests has a line for each running guest: vm or ct, its id, its node, and ha or plain.
running_here() {
    awk -v node="$NODE" -v kind="$1" '$1 == kind && $3 == node { print $2 }' $SHARED/guests
}

qm() {
    [[ $* == list ]] || unknown "$@"
    echo '      VMID NAME                 STATUS     MEM(MB)    BOOTDISK(GB) PID'
    running_here vm | xargs -rI{} echo '       {} guest                running    2048              32.00 1234'
}

pct() {
    [[ $* == list ]] || unknown "$@"
    echo 'VMID       Status     Lock         Name'
    running_here ct | xargs -rI{} echo '{}        running                 guest'
}

ha-manager() {
    case $* in
    status) ha_status ;;
    "crm-command node-maintenance enable $NODE") : >"$SHARED/maintenance-$NODE" && event maintenance on ;;
    "crm-command node-maintenance disable $NODE") rm "$SHARED/maintenance-$NODE" && event maintenance off ;;
    *) unknown "$@" ;;
    esac
}

# The guests leave only after the status has shown the maintenance twice.
ha_status() {
    local name mode other
    echo 'quorum OK'
    for name in $(all_nodes | cut -d ' ' -f 1); do
        mode=active
        if [[ -e $SHARED/maintenance-$name ]]; then mode='maintenance mode'; else other=$name; fi
        echo "lrm $name ($mode, $(date +%c))"
    done
    awk '$4 == "ha" { print "service " $1 ":" $2 " (" $3 ", started)" }' $SHARED/guests
    [[ -e $SHARED/maintenance-$NODE ]] || return 0
    echo >>"$SHARED/maintenance-$NODE"
    (($(wc -l <"$SHARED/maintenance-$NODE") < 2)) || sed -i "s/ $NODE ha$/ $other ha/" $SHARED/guests
}

ceph() {
    case $* in
    'osd dump') printf 'epoch 7\nflags %ssortbitwise,recovery_deletes\n' "$([[ ! -e $SHARED/noout ]] || echo noout,)" ;;
    'osd set noout') : >$SHARED/noout && event noout on ;;
    'osd unset noout') rm $SHARED/noout && event noout off ;;
    'health detail')
        local findings
        findings=$(
            [[ ! -e $SHARED/noout ]] || echo '[WRN] OSDMAP_FLAGS: noout flag(s) set'
            [[ ! -e $SHARED/ceph-health ]] || cat $SHARED/ceph-health
        )
        if [[ $findings ]]; then printf 'HEALTH_WARN\n%s\n' "$findings"; else echo HEALTH_OK; fi
        ;;
    *) unknown "$@" ;;
    esac
}

installed_kernels() {
    find /boot -name 'vmlinuz-*-pve' | sed 's/.*vmlinuz-//' | sort -V
}

proxmox-boot-tool() {
    case $* in
    'kernel list')
        echo 'Manually selected kernels:'
        cat $OWN/manual-kernels 2>/dev/null || echo None.
        printf '\nAutomatically selected kernels:\n'
        local series
        series=$(installed_kernels | cut -d . -f 1,2 | uniq | tail -n 2 | head -n 1)
        { uname -r && installed_kernels | tail -n 2 && installed_kernels | grep "^$series\." | tail -n 1; } | sort -uV
        [[ ! -e $OWN/pinned-kernel ]] || printf '\nPinned kernel:\n%s\n' "$(<$OWN/pinned-kernel)"
        ;;
    'kernel pin '*)
        [[ -e /boot/vmlinuz-$3 ]] || unknown "$@" "(no such kernel)"
        echo "$3" >$OWN/pinned-kernel
        ;;
    refresh) ;;
    *) unknown "$@" ;;
    esac
}

# What the firmware and the boot loader would do, and a record of each reboot.
stand-in-power() {
    if [[ $1 == off ]]; then
        event "down, with $({ running_here vm && running_here ct; } | wc -l) guests"
        return
    fi
    mkdir -p /run/stand-in
    cat $OWN/pinned-kernel >$OWN/running-kernel 2>/dev/null || installed_kernels | tail -n 1 >$OWN/running-kernel
    grep -qrs '^blacklist nouveau' $OWN/initramfs || : >/run/stand-in/nouveau
    [[ ! -e $OWN/on-boot ]] || sh $OWN/on-boot
    event "up, with $(<$OWN/running-kernel)"
}

"${0##*/}" "$@"
