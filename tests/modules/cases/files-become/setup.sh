#!/bin/sh
mkdir -p /srv/t/open /srv/t/closed
cd /srv/t || exit
chown lab-user open
for name in closed/mine closed/also-mine secret; do echo old >$name; done
chown lab-user closed/mine closed/also-mine
chmod 600 secret
