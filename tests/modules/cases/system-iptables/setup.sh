#!/bin/sh
for chain in EMPTY FULL; do iptables -N $chain; done
iptables -A FULL -j RETURN
iptables -A INPUT -p tcp --dport 23 -j DROP
iptables -A INPUT -p tcp --dport 24 -j DROP
