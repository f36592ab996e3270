#!/bin/sh
mkdir /srv/images
cd /srv/images || exit
truncate --size 16M 'new one' fat used forced same grown wiped
for image in used forced same grown wiped; do
    mkfs.ext2 -q -L old -U 11111111-1111-1111-1111-111111111111 $image
done
truncate --size 24M grown
