# shellcheck shell=sh
grep -r "" /srv/secrets | sort
