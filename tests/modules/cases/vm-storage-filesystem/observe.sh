#!/bin/sh
for device in /dev/nvme0n1 /dev/nvme1n1 /dev/nvme2n1 /dev/data/grown /dev/data/wiped; do
    echo "$device $(blkid -p -o value -s LABEL -s TYPE $device | xargs)"
done
dumpe2fs -h /dev/data/grown | grep '^Block count'
grep /srv /etc/fstab
findmnt --list --noheadings --output TARGET,SOURCE,FSTYPE,VFS-OPTIONS | grep ^/srv
