#!/bin/sh
crontab -l
crontab -l -u lab-user
cat /proc/sys/net/ipv4/ip_default_ttl /etc/apt/sources.list.d/own.list
grep -r ttl /etc/sysctl.conf /etc/sysctl.d | tr -d ' '
grep /mnt /proc/mounts | cut -d' ' -f1-3
grep mnt /etc/fstab
