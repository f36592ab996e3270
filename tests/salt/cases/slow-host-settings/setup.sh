#!/bin/sh
for unit in hidden shown fleeting; do
    printf '[Service]\nExecStart=/bin/sleep 1000\n' >/lib/systemd/system/$unit.service
done
systemctl mask shown
# Salt crashes when it sets the zone through this.
rm /usr/bin/timedatectl
printf '/dev/old /mnt/old ext4 defaults 0 0\n/dev/moved /mnt/moved ext4 defaults 0 0\n' >>/etc/fstab
mkdir /mnt/scratch
apt-mark hold grep
