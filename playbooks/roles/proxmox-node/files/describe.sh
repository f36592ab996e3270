#!/bin/sh
# Usage: describe.sh [--compare FILE]
# Prints a line for each active storage, each fixed address on a link that is up, and the default route.
# With --compare, it fails if a line of FILE no longer holds.
set -eu

storages=$(pvesm status 2>/dev/null) || {
    echo "'pvesm status' fails."
    exit 1
}
now=$(
    # The header's words differ between versions.
    printf '%s\n' "$storages" | awk 'NR > 1 && $3 == "active" { print "storage " $1 }'
    # A new kernel may rename the cards, so their names are left out.
    ip -brief address show scope global permanent | awk '$2 != "DOWN" { for (i = 3; i <= NF; i++) print "address " $i }'
    ip route show default | awk '$2 == "via" { print "gateway " $3 }'
)

if [ "${1:-}" != --compare ]; then
    printf '%s\n' "$now"
    exit
fi
before=$(cat "$2")
lost=$(printf '%s\n' "$before" | grep . | grep -vxF "${now:-nothing}") || exit 0
echo "The node had these before, and lacks them now. If one is gone on purpose, remove its line from $2."
echo "$lost"
exit 1
