# shellcheck shell=sh
cat /etc/timezone
debconf-show lab | sort
ls /srv/tree
