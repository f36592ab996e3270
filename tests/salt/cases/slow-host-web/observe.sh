#!/bin/sh
curl -s localhost
dpkg-query -W -f '${Package} ${db:Status-Status}\n' nginx-light tzdata | grep -v not-installed
systemctl is-active nginx ticker idle
systemctl is-enabled ticker idle
cat /root/grains
