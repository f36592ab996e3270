#!/bin/bash
# Runs on a lab host, where install.sh has left Proxmox 8: gives it a node's kernel, sources and services.
set -euo pipefail
readonly OWN=/var/lib/stand-in PROGRAMS=/usr/local/lib/lab-vendors/programs UNITS=/etc/systemd/system
readonly KEY=/usr/share/keyrings/proxmox-archive-keyring.gpg

mkdir -p $OWN/pci/devices /run/stand-in /etc/pve/stand-in /etc/modprobe.d /etc/corosync
echo 6.8.12-4-pve >$OWN/running-kernel
touch /run/stand-in/nouveau
for name in uname lspci update-initramfs; do ln -s $PROGRAMS/kernel.sh /usr/local/bin/$name; done
for name in stand-in-power stand-in-firmware; do ln -s $PROGRAMS/boot.sh /usr/local/bin/$name; done
# So that packages' scripts, too, see the node's kernel.
echo 'DPkg::Path "/usr/local/bin:/usr/sbin:/usr/bin";' >/etc/apt/apt.conf.d/52stand-in

# Both of apt's formats, and what a real node has lying around.
cp /srv/vendor/key.gpg $KEY
cp $KEY /etc/apt/trusted.gpg.d/proxmox-release-bookworm.gpg
mv /etc/apt/sources.list $OWN/real-sources.list
echo "deb [signed-by=$KEY] file:/srv/vendor/debian.org bookworm main contrib" >/etc/apt/sources.list
echo '# deb https://enterprise.proxmox.example/debian/ceph-quincy bookworm enterprise' >/etc/apt/sources.list.d/ceph.list
cat >/etc/apt/sources.list.d/proxmox.sources <<END
Types: deb
URIs: file:/srv/vendor/proxmox
Suites: bookworm
Components: pve-no-subscription
Signed-By: /etc/apt/trusted.gpg.d/proxmox-release-bookworm.gpg
END
apt-get update --quiet --error-on=any

cat >$UNITS/stand-in-power.service <<END
[Unit]
Before=ssh.service
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=sh -c '[ -e /run/stand-in ] || stand-in-power on'
ExecStop=stand-in-power off
[Install]
WantedBy=multi-user.target
END
mkdir -p $UNITS/corosync.service.d
printf '[Unit]\nConditionPathExists=!%s\n' $OWN/cut-off >$UNITS/corosync.service.d/cut-off.conf
systemctl enable --now stand-in-power.service
