#!/bin/sh
mkdir /srv/disks
cd /srv/disks || exit
truncate --size 32M blank shown 'new mbr' new-gpt marked grown relabelled logical
parted --script shown mklabel gpt mkpart one 1MiB 2MiB mkpart two 2MiB 30MiB set 2 lvm on
parted --script marked mklabel msdos mkpart primary 1MiB 9MiB mkpart primary 9MiB 12MiB set 1 lvm on
parted --script grown mklabel gpt mkpart one 1MiB 9MiB mkpart two 16MiB 100%
truncate --size 48M grown
parted --script relabelled mklabel msdos mkpart primary 1MiB 9MiB mkpart primary 9MiB 12MiB
parted --script logical mklabel msdos mkpart extended 1MiB 30MiB mkpart logical 2MiB 9MiB
