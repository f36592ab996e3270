#!/bin/bash
# Stands in for Proxmox's programs.
# shellcheck source=tests/lab/vendors/programs/shared.sh
. /usr/local/lib/lab-vendors/programs/shared.sh

pveversion() {
    echo "pve-manager/$(version_of pve-manager)/2a5fa54a8503f96d (running kernel: $(uname -r))"
}

# As the real one does, it ends by becoming corosync's own tool, which exits with 2 where there is no quorum.
pvecm() {
    [[ $* == status ]] || unknown "$@"
    [[ -e /etc/pve/corosync.conf ]] || {
        echo "Error: Corosync config '/etc/pve/corosync.conf' does not exist - is this node part of a cluster?" >&2
        exit 2
    }
    printf '%s\n' 'Cluster information' ------------------- 'Name:             lab' ''
    exec corosync-quorumtool -siH
}

pvesh() {
    [[ $1 == get && ${*:3} == '--output-format json' ]] || unknown "$@"
    case $2 in
    /cluster/status) cluster_status ;;
    /cluster/ha/status/current) ha_status ;;
    /cluster/ha/status/manager_status) ha_nodes | objects '{(.[0]): .[1]}' | jq -c '{manager_status: {node_status: add}}' ;;
    "/nodes/$NODE/qemu") guests_here vm | objects '{vmid: (.[0] | tonumber), name: (.[1:] | join(" ")), status: "running"}' ;;
    "/nodes/$NODE/lxc") guests_here ct | objects '{vmid: (.[0] | tonumber), name: .[1], status: "running", type: "lxc"}' ;;
    "/nodes/$NODE/storage")
        pvesm status | tail -n +2 | objects '{storage: .[0], type: .[1], enabled: 1, active: (if .[2] == "active" then 1 else 0 end)}'
        ;;
    /storage) awk '/^[a-z]+: / { printf "\n%s %s", $1, $2 } $1 == "controller" { printf " %s", $2 }' /etc/pve/storage.cfg |
        objects '{type: .[0][:-1], storage: .[1]} + if .[2] then {controller: .[2]} else {} end' ;;
    *) echo "no 'get' handler for '$2'" >&2 && exit 255 ;;
    esac
}

# A JSON array, of what the filter makes of each line's words.
objects() {
    jq --raw-input --null-input --compact-output "[inputs | [scan(\"[^ ]+\")] | select(length > 0) | $1]"
}

cluster_status() {
    local quorate=1
    corosync-quorumtool -s &>/dev/null || quorate=0
    jq --null-input --compact-output --arg all "$(all_nodes)" --arg online "$(members)" --argjson quorate $quorate '
        ($all | split("\n")) as $all | [{type: "cluster", id: "cluster", name: "lab", nodes: ($all | length), quorate: $quorate}]
        + [$all[] | {type: "node", id: "node/\(.)", name: ., online: (if IN($online | split("\n")[]) then 1 else 0 end)}]'
}

pvesm() {
    local type name status unit=''
    case $1 in
    status)
        [[ $(version_of pve-manager) == 8* ]] || unit=' (KiB)'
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

# A machine without a name is listed as "VM 100".
qm() {
    local id name
    [[ $* == list ]] || unknown "$@"
    printf '%10s %-20s %-10s %-10s %12s %-10s\n' VMID NAME STATUS 'MEM(MB)' 'BOOTDISK(GB)' PID
    guests_here vm | while read -r id name; do
        printf '%10s %-20s %-10s %-10s %12s %-10s\n' "$id" "$name" running 2048 32.00 1234
    done
}

pct() {
    [[ $* == list ]] || unknown "$@"
    echo 'VMID       Status     Lock         Name'
    guests_here ct | awk '{ printf "%-10s %-10s %-12s %s\n", $1, "running", "", $2 }'
}

ha-manager() {
    case $* in
    status) ha_status | jq --raw-output '.[] | "\(.type) \(.status)"' ;;
    "crm-command node-maintenance enable $NODE") : >"$SHARED/maintenance-$NODE" && event maintenance on ;;
    "crm-command node-maintenance disable $NODE") rm "$SHARED/maintenance-$NODE" && event maintenance off ;;
    *) unknown "$@" ;;
    esac
}

ha_nodes() {
    local name
    for name in $(all_nodes); do
        if [[ -e $SHARED/maintenance-$name ]]; then echo "$name maintenance"; else echo "$name online"; fi
    done
}

# The guests leave only after the status has shown the maintenance twice.
ha_status() {
    local other
    { echo quorum && ha_nodes | sed 's/^/lrm /' && awk '$4 == "ha" { print "service", $3, $1 ":" $2 }' $SHARED/guests; } | objects '
        if .[0] == "quorum" then {type: "quorum", status: "OK", quorate: 1}
        elif .[0] == "lrm" then {type: "lrm", node: .[1], status: "\(.[1]) (\(if .[2] == "online" then "active" else "maintenance mode" end), \(now | todate))"}
        else {type: "service", node: .[1], sid: .[2], state: "started", request_state: "started", status: "\(.[2]) (\(.[1]), started)"} end'
    [[ -e $SHARED/maintenance-$NODE ]] || return 0
    echo >>"$SHARED/maintenance-$NODE"
    other=$(ha_nodes | awk '$2 == "online" { name = $1 } END { print name }')
    (($(wc -l <"$SHARED/maintenance-$NODE") < 2)) || sed -i "s/ $NODE ha/ $other ha/" $SHARED/guests
}

"${0##*/}" "$@"
