#!/bin/sh
cd /etc/apt || exit
stat -c '%n %a' sources.list.d/* keyrings/*
head -n 30 sources.list.d/*
apt-key list 2>/dev/null | grep -E '^uid.* (one|two)$'
debconf-show t | sort
grep -A2 'Name: t/' /var/cache/debconf/passwords.dat
dpkg --get-selections bash
