# shellcheck shell=bash disable=SC2034
# What the stand-ins share. The cluster's state is under /etc/pve, which the lab's hosts share, and the node's own is
# under /var/lib/stand-in. Each stand-in is a function, chosen by the name that its file is called by.
set -euo pipefail
shopt -s nullglob
readonly SHARED=/etc/pve/stand-in OWN=/var/lib/stand-in NODE=$HOSTNAME

unknown() {
    echo "ERROR: unknown command '${0##*/} $*'" >&2
    exit 255
}

event() {
    echo "$NODE $*" >>$SHARED/events
}

# Empty unless the package is installed.
version_of() {
    dpkg-query --show --showformat '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' || true
}

has_module() {
    [[ -e /lib/modules/$(<$OWN/running-kernel)/updates/dkms/$1.ko ]]
}

all_nodes() {
    awk '$1 == "name:" { print $2 }' /etc/pve/corosync.conf
}

# The nodes that the real corosync sees.
members() {
    { corosync-quorumtool -l 2>/dev/null || true; } | awk '$1 ~ /^[0-9]+$/ { print $3 }'
}

# $SHARED/guests has a line for each running guest: vm or ct, its id, its node, ha or plain, and its name if it has one.
guests_here() { # KIND
    awk -v node="$NODE" -v kind="$1" '$1 == kind && $3 == node { print $2, (NF > 4 ? $5 : kind == "vm" ? "VM " $2 : "CT" $2) }' $SHARED/guests
}
