#!/bin/sh
# Runs inside a lab image's root, and turns it into that of a virtual machine.
set -eu

# Keys and the package cache are set up as in a container; the rest of its boot does not apply.
eval "$(sed -n '/^first_boot()/,/^}/p' /usr/local/lib/lab/boot.sh)"
first_boot

echo '/dev/nvme3n1 / ext4 defaults 0 1' >/etc/fstab
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
# There is no gateway, so there is no route out.
printf '[Match]\nName=eth0\n\n[Network]\nAddress=%s/24\n' "$LAB_ADDRESS" >/etc/systemd/network/50-lab.network

systemctl --quiet enable systemd-networkd.service
systemctl --quiet unmask systemd-sysctl.service systemd-modules-load.service systemd-remount-fs.service
systemctl --quiet mask systemd-networkd-wait-online.service serial-getty@ttyS0.service \
    ldconfig.service systemd-sysusers.service systemd-journal-catalog-update.service systemd-hwdb-update.service
