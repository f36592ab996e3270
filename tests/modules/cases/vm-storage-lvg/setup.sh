#!/bin/sh
for number in 0 1 2 3; do
    truncate --size 64M /srv/disk$number
    losetup --find /srv/disk$number
done
vgcreate swapped /dev/loop0 /dev/loop1
vgcreate used /dev/loop2
vgcreate forced /dev/loop3
pvcreate --yes --setphysicalvolumesize 1g /dev/nvme0n1
vgcreate small /dev/nvme0n1
for group in used forced small; do
    lvcreate -L 8 -n "in-$group" $group
done
mkfs.ext4 -q -L web -U 11111111-1111-1111-1111-111111111111 /dev/used/in-used
mkdir '/srv/my web'
mount -o noatime /dev/used/in-used '/srv/my web'
udevadm trigger --settle --subsystem-match=block --sysname-match='dm-*'
