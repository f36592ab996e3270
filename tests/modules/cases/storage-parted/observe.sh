#!/bin/sh
for disk in /srv/disks/*; do
    LC_ALL=C.UTF-8 parted --script --machine "$disk" unit s print
done
