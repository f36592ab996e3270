#!/bin/sh
# Fails unless the cluster is quorate with every node and vote present. A node that stands alone passes.
set -eu

# The second file is the node's own copy, which is there even while /etc/pve is not mounted.
for config in /etc/pve/corosync.conf /etc/corosync/corosync.conf; do
    [ ! -e "$config" ] || break
done
[ -e "$config" ] || exit 0

status=$(pvecm status)
field() {
    printf '%s\n' "$status" | sed -n "s/^$1: *\([A-Za-z0-9]*\).*/\1/p"
}

if [ "$(field Quorate)" != Yes ]; then
    echo "The cluster has no quorum, as this node sees it. See 'pvecm status'."
    exit 1
fi
nodes=$(grep -cE '^[[:space:]]*node[[:space:]]*\{' "$config" || true)
[ "$(field Nodes)" -ge "$nodes" ] && [ "$(field 'Total votes')" -ge "$(field 'Expected votes')" ] && exit
echo "Only $(field Nodes) of $nodes nodes and $(field 'Total votes') of $(field 'Expected votes') votes are present." \
    "See 'pvecm status'."
exit 1
