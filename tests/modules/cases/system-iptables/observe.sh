#!/bin/sh
iptables -S
ip6tables -S
iptables -t mangle -S
iptables -t nat -S PREROUTING
