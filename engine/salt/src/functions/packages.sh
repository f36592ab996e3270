#!/bin/sh
# Prints the name and the version of each installed package.
if [ -s /var/lib/dpkg/status ]; then
    # shellcheck disable=SC2016
    all=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Version}\n') || exit
    printf '%s\n' "$all" | sed -n 's/^installed //p'
elif command -v rpm >/dev/null; then
    rpm -qa --qf '%{NAME} %|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\n'
elif command -v pacman >/dev/null; then
    pacman -Q
elif [ -f /lib/apk/db/installed ]; then
    awk -F: '$1 == "P" { name = $2 } $1 == "V" { print name, $2 }' /lib/apk/db/installed
else
    echo "there is no dpkg, rpm, pacman or apk" >&2
    exit 1
fi
