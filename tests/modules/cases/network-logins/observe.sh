# shellcheck shell=sh
stat -c "%n %a %s" /srv/note /srv/got/* /root/near/*
