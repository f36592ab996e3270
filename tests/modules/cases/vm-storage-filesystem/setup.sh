#!/bin/sh
vgcreate data /dev/nvme2n1
lvcreate -L 32 -n grown data
lvcreate -L 32 -n wiped data
mkfs.ext4 -q /dev/data/grown
mkfs.ext4 -q /dev/data/wiped
lvextend -L 64 data/grown
udevadm settle
