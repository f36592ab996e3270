#!/bin/sh
grep -h '^### tuple\|^ENABLED\|^LOGLEVEL\|^DEFAULT_' /etc/ufw/user.rules /etc/ufw/user6.rules /etc/ufw/ufw.conf /etc/default/ufw
iptables -S | grep '^-P\|^-A ufw-user-\(in\|for\)'
