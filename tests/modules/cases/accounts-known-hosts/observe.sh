#!/bin/sh
stat -c '%n %a' /srv/known /srv/hashed /root/.ssh/known_hosts
sed 's/|1|[^ ]*/HASH/' /srv/known /root/.ssh/known_hosts
wc -l /srv/hashed
for name in exposed hidden; do ssh-keygen -F $name -f /srv/known | grep found; done
