# shellcheck shell=sh
cat /srv/seen
