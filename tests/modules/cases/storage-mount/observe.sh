#!/bin/sh
cat /etc/fstab /srv/m/own.fstab
cat /srv/m/own.fstab.*~
grep ' /srv/m/.* tmpfs' /proc/mounts | cut -d ' ' -f 1-4 | sed 's/,inode64//'
find /srv/m ! -name '*~' -printf '%p %m\n' | sort
