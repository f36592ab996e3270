#!/bin/sh
readlink -f /etc/localtime
cat /etc/timezone
grep -h '^[^#]' /etc/default/locale /etc/locale.gen
locale -a
debconf-show lab | sort
for unit in hidden shown fleeting; do systemctl is-enabled $unit; done
grep /mnt /etc/fstab
grep -c /mnt/scratch /proc/mounts
apt-mark showhold
crontab -l | sed 's/^#DISABLED#[0-9]* /#DISABLED#N /'
cat /tmp/login /tmp/guard
stat -c '%n %U %G %a' /srv/app /srv/app/*
true
