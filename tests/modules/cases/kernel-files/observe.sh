#!/bin/sh
stat -c '%n %F %a' /srv/sysctl/* /etc/modprobe.d/*
grep '' /srv/sysctl/* /etc/modprobe.d/*
tail -n 2 /etc/sysctl.conf
cd /proc/sys/net/ipv4 && grep '' ip_default_ttl tcp_syn_retries tcp_fin_timeout ip_local_port_range tcp_keepalive_probes
