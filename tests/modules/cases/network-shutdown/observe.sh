#!/bin/sh
cat /srv/orders
grep -E '^(MODE|WALL_MESSAGE)=' /run/systemd/shutdown/scheduled
