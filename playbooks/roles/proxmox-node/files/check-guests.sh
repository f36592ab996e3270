#!/bin/sh
# Usage: check-guests.sh NODE
# Fails if a guest runs here that HA will not move away.
set -eu

ha=''
[ ! -e /etc/pve/corosync.conf ] || ha=$(ha-manager status)
machines=$(qm list)
containers=$(pct list)

staying=''
for guest in $(printf '%s\n' "$machines" | awk '$3 == "running" { print "vm:" $1 }') \
    $(printf '%s\n' "$containers" | awk '$2 == "running" { print "ct:" $1 }'); do
    printf '%s\n' "$ha" | grep "^service $guest ($1, " | grep -qv ', ignored)' || staying="$staying $guest"
done
[ -n "$staying" ] || exit 0
echo "These guests run here and HA will not move them:$staying." \
    "Migrate or stop them, or set pve_stop_guests=true to let the reboot shut them down."
exit 1
