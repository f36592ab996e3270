#!/bin/sh
for unit in watching listening; do
    process=/proc/$(systemctl show -P MainPID "$unit")
    tr '\0' '\n' <"$process/cmdline" | xargs
    tr '\0' '\n' <"$process/environ" | grep MORE
    systemctl show -p NeedDaemonReload "$unit"
done
