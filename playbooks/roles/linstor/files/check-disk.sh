#!/bin/sh
# Usage: check-disk.sh DEVICE VOLUME_GROUP
# Passes a disk that is in the volume group already, or shows no sign of data. It only reads.
set -eu
device=$1

refuse() {
    echo "Refusing $device: $1. If nothing on it matters, erase it yourself ('blkdiscard --force $device') and run this again."
    exit 1
}

if [ ! -b "$device" ]; then
    echo "$device is not a disk of this host. See 'lsblk'."
    exit 1
fi

if command -v pvs >/dev/null; then
    group=$(pvs --readonly --noheadings --options vg_name "$device" 2>/dev/null | tr -d ' ')
    [ "$group" != "$2" ] || exit 0
    [ -z "$group" ] || refuse "it belongs to the volume group $group"
fi

users=$(lsblk --noheadings --raw --output NAME,MOUNTPOINT "$device")
[ "$(echo "$users" | wc -w)" -eq 1 ] || refuse "it has partitions, or is in use"

signatures=$(wipefs --no-act --noheadings --output TYPE "$device")
[ -z "$signatures" ] || refuse "it holds $(echo "$signatures" | sort -u | xargs)"

# Plain encryption and raw volumes have no signature, and DRBD keeps its own at the end.
edge=4194304
size=$(blockdev --getsize64 "$device")
for offset in 0 $((size - edge)); do
    cmp --silent --bytes $edge --ignore-initial "$offset:0" "$device" /dev/zero || refuse "it holds data of an unknown kind"
done
