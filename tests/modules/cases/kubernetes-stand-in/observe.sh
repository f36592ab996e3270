# shellcheck shell=sh
grep -r "" /srv/repositories | sort
