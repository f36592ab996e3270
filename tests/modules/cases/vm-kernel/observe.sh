#!/bin/sh
cut -d ' ' -f 1 /proc/modules | grep -xE 'dummy|nbd|veth|br_netfilter|drbd|brd|tun' | sort
grep '' /etc/modules-load.d/* /etc/modprobe.d/* /sys/module/brd/parameters/rd_* /proc/sys/vm/swappiness /etc/sysctl.d/k8s.conf
stat -c '%n %a' /etc/modules-load.d/* /etc/modprobe.d/*
ls /sys/class/net
