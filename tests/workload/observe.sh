#!/bin/sh
# Describes everything that the workload makes on a host.
set -eu

find /srv /etc/site-* -printf '%p %y %m %u:%g %l\n' | sort
# The configuration names the host, in which twins differ.
find /srv /etc/site-ports -type f | sort | xargs grep '' | sed "s/\\b$(hostname)\\b/HOST/"
cut -d= -f1 /etc/site-ports | xargs getent passwd
