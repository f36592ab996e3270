# shellcheck shell=sh
groupadd joined
useradd -m joiner
useradd -m busy
printf '[Service]\nExecStart=/bin/sleep 1000\n[Install]\nWantedBy=multi-user.target\n' >/opt/outside.service
