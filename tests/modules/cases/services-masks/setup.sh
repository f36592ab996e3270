#!/bin/sh
cd /lib/systemd/system || exit
printf '[Service]\nExecStart=/bin/sleep 999\n[Install]\nWantedBy=multi-user.target\n' |
    tee t-masked.service >t-unmasked.service
printf '[Service]\nType=oneshot\nExecStart=/bin/false\n' >t-fails.service
printf '[Service]\n' >t-broken.service
ln -s /dev/null /etc/systemd/system/t-unmasked.service
systemctl enable --now t-masked
