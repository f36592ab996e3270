#!/bin/sh
# zfs-fuse needs no kernel module as long as nothing is mounted. It starts with the host.
for _ in $(seq 100); do
    zpool list >/dev/null 2>&1 && break
    sleep 0.2
done
truncate --size 128M /srv/pool
zpool create -m none tank /srv/pool
zfs create -o quota=10M -o atime=off -o my:note=old tank/kept
zfs create tank/kept/child
zfs snapshot tank/kept@base
zfs snapshot tank/kept@old
zfs create -p tank/leaving/child
zfs snapshot tank/leaving/child@one
zfs clone tank/leaving/child@one tank/leaving/clone
