#!/bin/sh
# Usage: check-empty.sh NODE
# Fails while an HA guest still runs on the node, or is on its way out.
set -eu

ha=$(ha-manager status)
if printf '%s\n' "$ha" | grep "^service [^ ]* ($1, " | grep -vE ', (stopped|disabled|ignored)\)'; then
    echo "These HA guests have not left $1. A local disk, a passed-through device or an HA rule may hold them."
    exit 1
fi
