#!/bin/sh
mkdir /srv/rules
cd /etc/sudoers.d || exit
for name in kept loose changing leaving; do
    echo 'lab-user ALL=NOPASSWD: /bin/ls' >$name
    chmod 440 $name
done
chmod 644 loose
echo 'lab-user ALL=NOPASSWD: ls' >/srv/rules/bad
chmod 440 /srv/rules/bad
