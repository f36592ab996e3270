#!/bin/sh
# shellcheck disable=SC2016
dpkg-query -W -f '${Package} ${Version} ${Status}\n' 't-*' | grep -v not-installed
apt-mark showmanual | grep ^t-
sort -u /var/log/policy
cat /usr/sbin/policy-rc.d*
