# shellcheck shell=sh
cd /srv && grep -r . . | sort
stat -c '%n %U %a' /srv/*
find /tmp -name 'converge-tmp*'
