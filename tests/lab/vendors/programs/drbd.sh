#!/bin/bash
# Stands in for DRBD 9. $SHARED/drbd has a line for each copy: its resource, its node, and its disk's state or "client".
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/lab/vendors/programs/shared.sh
. /usr/local/lib/lab-vendors/programs/shared.sh

# Once loaded, the module works until the next boot.
is_loaded() {
    ! has_module drbd || : >/run/stand-in/drbd
    [[ -e /run/stand-in/drbd ]]
}

drbdadm() {
    local version=8.4.11
    ! is_loaded || version=9.2.14
    printf 'DRBDADM_API_VERSION=2\nDRBD_KERNEL_VERSION=%s\nDRBDADM_VERSION=9.32.0\n' $version
}

# After a boot the resources are down, until the controller has accepted the node's satellite.
resources() {
    [[ -e $SHARED/drbd-up-$NODE ]] || linstor node list &>/dev/null || true
    touch $SHARED/drbd
    jq --raw-input --null-input --arg own "$NODE" --arg up "$(cd $SHARED && echo drbd-up-*)" '
        def is_up: ("drbd-up-" + .node) | IN($up | split(" ")[]);
        def disk: if .state == "client" then "Diskless" else .state end;
        [inputs | split(" ") | {name: .[0], node: .[1], state: .[2]}] as $all
        | [$all[] | select(.node == $own and is_up) | . as $here | {
            name, role: "Secondary", suspended: false,
            devices: [{volume: 0, "disk-state": disk, client: (.state == "client"), quorum: true}],
            connections: [$all[] | select(.name == $here.name and .node != $own) | {
                name: .node, "connection-state": (if is_up then "Connected" else "Connecting" end),
                "peer-role": (if is_up then "Secondary" else "Unknown" end),
                peer_devices: [{
                    volume: 0, "replication-state": (if is_up then "Established" else "Off" end),
                    "peer-disk-state": (if is_up then disk else "DUnknown" end), "peer-client": (.state == "client")
                }]
            }]
        }]' $SHARED/drbd
}

drbdsetup() {
    # Debian's real program, which fails to load the module. It must not reach a DRBD that this machine may have.
    is_loaded || [[ -e /proc/drbd ]] || exec /usr/local/lib/lab-vendors/drbd-utils/drbdsetup "$@"
    case $* in
    'status --json') resources ;;
    status)
        resources | jq --raw-output '
            def client($word; $is): if . == "Diskless" then "Diskless \($word):\(if $is then "yes" else "no" end)" else . end;
            if . == [] then "# No currently configured DRBD found." else .[] |
                "\(.name) role:\(.role)", (.devices[] | . as $it | "  disk:\(."disk-state" | client("client"; $it.client))"),
                (.connections[] | if ."connection-state" != "Connected" then "  \(.name) connection:\(."connection-state")"
                    else "  \(.name) role:\(."peer-role")",
                        (.peer_devices[] | . as $it | "    peer-disk:\(."peer-disk-state" | client("peer-client"; $it."peer-client"))") end)
            end'
        ;;
    *) echo 'invalid command' >&2 && exit 20 ;;
    esac
}

"${0##*/}" "$@"
