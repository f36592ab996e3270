#!/bin/sh
for unit in ticker idle; do
    printf '[Service]\nExecStart=/bin/sleep 1d\n[Install]\nWantedBy=multi-user.target\n' > "/etc/systemd/system/$unit.service"
done
systemctl enable --now ticker
