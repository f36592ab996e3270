cat /etc/timezone
debconf-show lab | sort
ls /srv/tree
