#!/bin/sh
find /etc/systemd/system /etc/rc2.d -name '*t-[a-z]*' ! -name '*boot-*' | sort
systemctl list-units --plain --no-legend --state=active 't-*' | cut -d' ' -f1
ls /run/reloaded-*
head /run/t-*
