#!/bin/sh
# Usage: check-ceph.sh [TOLERATED_CODE...]
# Fails if the cluster has Ceph, and Ceph has an error or another warning than these.
set -eu

[ -e /etc/pve/ceph.conf ] || exit 0
health=$(timeout 60 ceph health detail)
case $health in HEALTH_OK*) exit 0 ;; esac

findings=$(printf '%s\n' "$health" | grep -E '^\[(WRN|ERR)\] ') || {
    echo "Ceph is not healthy: $health"
    exit 1
}
for code; do
    findings=$(printf '%s\n' "$findings" | grep -vF "[WRN] $code:" || true)
done
[ -n "$findings" ] || exit 0
echo "Ceph is not healthy. To go on despite a warning, add its code to pve_ceph_tolerated_warnings."
echo "$findings"
exit 1
