#!/bin/sh
systemctl is-active cron || true
systemctl is-enabled cron 2>&1 || true
dpkg-query -W -f '${Package} ${Status}\n' cron sl 2>/dev/null || true
