#!/bin/sh
# Lists every file on a host with its attributes, then the checksums, leaving out logs and other mounts.
set -eu

# systemd keeps a private folder for each service that is running, such as timedated.
files() {
    find / -xdev \( -path /var/log -o -path /run -o -name 'systemd-private-*' \) -prune -o "$@"
}

files -type d -printf '%p %m %U:%G\n' -o -printf '%p %y %m %U:%G %T@ %l\n' | sort
files -type f -exec cksum {} + | sort -k 3
