#!/bin/sh
find /etc/systemd/system -name '*t-[a-z]*' ! -name '*boot-*' | sort
systemctl list-units --plain --no-legend --state=active 't-*' | cut -d' ' -f1
readlink /etc/localtime
cat /etc/timezone
