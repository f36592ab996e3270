# shellcheck shell=sh
cat /srv/survived
