#!/bin/sh
# Usage: check-space.sh FOLDER MIB [KERNEL...]
# Prints "blocks: WHY" unless the folder has that much room, once these kernels are purged.
set -eu
folder=$1 needed=$2
shift 2

free=$(df --block-size=1M --output=avail -- "$folder")
free=$((${free##*[!0-9]}))
for kernel; do
    for path in /boot/*-"$kernel" "/lib/modules/$kernel"; do
        if [ -e "$path" ] && [ "$(stat --format %d "$path")" = "$(stat --dereference --format %d "$folder")" ]; then
            free=$((free + $(du --summarize --block-size=1K "$path" | cut -f 1) / 1024))
        fi
    done
done
[ "$free" -ge "$needed" ] || echo "blocks: $folder has $free MiB free, and the upgrade needs $needed. See pve_minimum_free_mib."
