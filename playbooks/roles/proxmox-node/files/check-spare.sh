#!/bin/sh
# Usage: check-spare.sh NODE DRAINED_FILE
# Fails if another node is drained, or if HA would fence the others while this one is down.
set -eu

[ -e /etc/pve/corosync.conf ] || exit 0
if [ -e "$2" ] && [ "$(cat "$2")" != "$1" ]; then
    echo "A run has left $(cat "$2") drained. Run the playbook on that node first, or remove $2 if it is gone for good."
    exit 1
fi

ha=$(ha-manager status)
printf '%s\n' "$ha" | grep -q '^service ' || exit 0
status=$(pvecm status)
printf '%s\n' "$status" | awk '
    /^Total votes:/ { total = $3 }
    /^Quorum:/ { needed = $2 }
    /\(local\)/ { own = $2 }
    END { exit !(own != "" && total - own >= needed) }' && exit
echo "Without this node the cluster has no quorum, and HA would reset the others. Add a QDevice, or take the guests out of HA."
exit 1
