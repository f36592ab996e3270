#!/bin/sh
iptables -S
iptables -t nat -S own-nat
ip6tables -S
test -s /tmp/rules && grep -c '^-A own ' /etc/iptables/rules.v4
true
