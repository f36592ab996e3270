#!/bin/bash
# Stands in for LINSTOR's client and controller. It answers only while the controller's port is really open.
# shellcheck disable=SC2016 # jq's variables
set -euo pipefail
readonly DATABASE=/etc/pve/stand-in/linstor.json

# The version of whatever listens there, or nothing.
version_at() {
    timeout 20 bash -c "head -n 1 </dev/tcp/$1/$2" 2>/dev/null || true
}

# With -m the real client, too, exits with 0 after an error.
refuse() {
    if [[ $machine ]]; then
        jq --null-input --arg message "$1" '[{ret_code: -4611686018427387904, message: $message}]'
        exit 0
    fi
    echo "ERROR: $1" >&2
    exit 10
}

ask() {
    jq "$1" --args "${@:2}" <$DATABASE
}

require() {
    [[ $(ask 'def a(n): $ARGS.positional[n]; '"$2" "${@:3}") == true ]] || refuse "$1"
}

change() {
    ask 'def a(n): $ARGS.positional[n]; '"$1" "${@:2}" >$DATABASE.new
    mv $DATABASE.new $DATABASE
}

# The controller takes a satellite only if their versions are the same, and that brings up its DRBD resources.
statuses() {
    local name address
    while read -r name address; do
        case $(version_at "$address" 3366) in
        '') echo "$name OFFLINE" ;;
        "$version") echo "$name ONLINE" && : >"${DATABASE%/*}/drbd-up-$name" ;;
        *) echo "$name VERSION_MISMATCH" ;;
        esac
    done < <(jq -r '.nodes | to_entries[] | "\(.key) \(.value.interfaces.default)"' $DATABASE)
}

list_nodes() {
    jq --arg statuses "$(statuses)" --arg only "${1:-}" '[[.nodes | to_entries[] | select($only == "" or .key == $only) | .key as $name | {
        name: .key, type: (.value.type | ascii_upcase), props: .value.props,
        connection_status: ($statuses | split("\n")[] | split(" ") | select(.[0] == $name)[1]),
        net_interfaces: [.value.interfaces | to_entries[] | {name: .key, address: .value}]
    }]]' $DATABASE
}

create_pool() {
    grep -qx "$1 ONLINE" <<<"$(statuses)" || refuse "No active connection to satellite '$1'"
    require 'The pool already exists' '.pools[a(0)][a(1)] == null' "$@"
    # A container has no device mapper, so only a virtual machine can check this.
    if [[ $1 == "$HOSTNAME" ]] && ! systemd-detect-virt --quiet --container; then
        [[ $(lvs --noheadings --options segtype "$3") == *thin-pool ]] || refuse "Thin pool '$3' not found"
    fi
    change '.pools[a(0)][a(1)] = a(2)' "$@"
}

machine='' controllers=localhost
[[ ! -e /etc/linstor/linstor-client.conf ]] || controllers=$(sed -n 's/^controllers *= *//p' /etc/linstor/linstor-client.conf)
while [[ $1 == -* ]]; do
    case $1 in
    -m) machine=1 && shift ;;
    --controllers) controllers=$2 && shift 2 ;;
    --output-version) shift 2 ;;
    *) exit 2 ;;
    esac
done
version=''
for controller in ${controllers//,/ }; do
    [[ $version ]] || version=$(version_at "$controller" 3370)
done
[[ $version ]] || {
    echo "Error: Unable to connect to linstor://$controllers:3370" >&2
    exit 20
}

exec 9>>$DATABASE.lock
flock 9
[[ -e $DATABASE ]] || echo '{"nodes": {}, "pools": {}, "groups": {}}' >$DATABASE

case $* in
'controller version') echo "{\"version\": \"$version\", \"rest_api_version\": \"1.25.0\"}" ;;
'node list' | 'node list --nodes '*) list_nodes "${4:-}" ;;
'node create '*' --node-type '*)
    require 'The node already exists' '.nodes[a(0)] == null' "$3"
    change '.nodes[a(0)] = {type: a(2), props: {}, interfaces: {default: a(1)}}' "$3" "$4" "$6"
    ;;
'node modify '*' --node-type '*) change '.nodes[a(0)].type = a(1)' "$3" "$5" ;;
'node interface create '*)
    require 'The interface already exists' '.nodes[a(0)] != null and .nodes[a(0)].interfaces[a(1)] == null' "${@:4}"
    change '.nodes[a(0)].interfaces[a(1)] = a(2)' "${@:4}"
    ;;
'node interface modify '*' --ip '*) change '.nodes[a(0)].interfaces[a(1)] = a(2)' "$4" "$5" "$7" ;;
'node set-property '*) change '.nodes[a(0)].props[a(1)] = a(2)' "${@:3}" ;;
'storage-pool list')
    ask '[[.pools | to_entries[] | .key as $node | .value | to_entries[] |
        {storage_pool_name: .key, node_name: $node, provider_kind: "LVM_THIN", props: {"StorDriver/StorPoolName": .value}}]]'
    ;;
'storage-pool create lvmthin '*) create_pool "${@:4}" ;;
'storage-pool delete '*) change 'del(.pools[a(0)][a(1)])' "${@:3}" ;;
'resource-group list') ask '[[.groups | to_entries[] | {name: .key, select_filter: .value.filter}]]' ;;
'resource-group '*' --storage-pool '*' --place-count '*)
    require 'The resource group is not as expected' '(.groups[a(1)] == null) == (a(0) == "create")' "$2" "$3"
    change '.groups[a(0)].filter = {storage_pool: a(1), storage_pool_list: [a(1)], place_count: (a(2) | tonumber)}' "$3" "$5" "$7"
    ;;
'volume-group list '*)
    require 'Resource group not found' '.groups[a(0)] != null' "$3"
    ask '[[range(.groups[$ARGS.positional[0]].volumes // 0) | {volume_number: .}]]' "$3"
    ;;
'volume-group create '*) change '.groups[a(0)].volumes += 1' "$3" ;;
*)
    echo "linstor: invalid arguments: $*" >&2
    exit 2
    ;;
esac
