#!/bin/sh
iptables -N old
iptables -N full
iptables -A full -j DROP
iptables -A FORWARD -s 192.0.2.9 -j DROP
mkdir -p /etc/iptables
