#!/bin/sh
vgcreate vg /dev/nvme0n1
for name in grown kept shrunk retired; do
    lvcreate -L 100 -n $name vg
done
mkfs.ext4 -q /dev/vg/grown
