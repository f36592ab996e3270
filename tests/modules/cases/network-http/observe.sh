# shellcheck shell=sh
cd /srv/got || exit
stat -c "%n %a %s" ./*
