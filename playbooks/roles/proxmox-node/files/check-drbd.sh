#!/bin/sh
# Fails while a DRBD resource of this node is cut off from a peer or out of date, since taking down another
# node could then take away the only good copy.
set -eu

command -v drbdsetup >/dev/null || exit 0
if ! status=$(drbdsetup status 2>&1); then
    # Without resources the module need not be loaded.
    set -- /var/lib/linstor.d/*.res
    [ -e "$1" ] || exit 0
    echo "This node has DRBD resources, and DRBD does not answer: $status"
    exit 1
fi

# A healthy peer is listed by its role, with no "connection:".
if printf '%s\n' "$status" |
    grep -E 'connection:|quorum:no|replication:(Sync|Paused|WF|Starting|Ahead|Behind)|disk:(Inconsistent|Outdated|Failed|DUnknown|Negotiating|Attaching|Consistent)'; then
    echo "DRBD is not in step. See 'drbdsetup status'."
    exit 1
fi
