#!/bin/sh
# Describes everything that the workload makes on a host.
set -eu

find /srv /etc/site-* -printf '%p %y %m %u:%g %l\n' | sort
find /srv /etc/site-ports -type f -exec sha256sum {} + | sort -k 2
cut -d= -f1 /etc/site-ports | xargs getent passwd
