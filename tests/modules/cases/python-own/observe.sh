# shellcheck shell=sh
cd /srv && grep -r . . | sort
stat -c "%n %U" /srv/* /srv/*/*
