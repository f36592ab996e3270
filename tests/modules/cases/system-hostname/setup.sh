#!/bin/sh
# Docker's mount would keep systemd from replacing the file.
umount /etc/hostname
echo target >/etc/hostname
echo '127.0.1.1 web.example.org web' >>/etc/hosts
mkdir /etc/conf.d /etc/sysconfig
printf '# note\nhostname="old"\n' >/etc/conf.d/hostname
printf 'HOSTNAME=old\nA=1\n' >/etc/sysconfig/network
