#!/bin/sh
cat /srv/a/f /srv/skipped /srv/app/g /srv/wrong /srv/unchecked
stat -c '%n %U %a' /srv/a /srv/a/f /srv/app/g
ls /srv/env/lib/*/site-packages/tiny* /srv/env/lib/*/site-packages/other* -d
grep -r /srv/repo /etc/apt
dpkg-query -W -f '${db:Status-Status}\n' tzdata
