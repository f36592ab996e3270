#!/bin/sh
mkdir -p /t/d/e /srv/releases
printf 'one\ntwo words\n' >/t/f
printf '\0\1' >/t/bin
touch /t/empty /t/d/e/g.conf /srv/systems
ln -s f /t/l
echo '/dev/x /mnt ext4 defaults,noauto 0 2' >/etc/fstab
release() { printf 'ID=%s\nNAME="%s"\nVERSION_ID="%s"\nPRETTY_NAME="%s"\n%s\n' "$@" >"/srv/releases/$1"; }
release ubuntu Ubuntu 22.04 'Ubuntu 22.04.3 LTS' VERSION_CODENAME=jammy
release rocky 'Rocky Linux' 9.3 'Rocky Linux 9.3 (Blue Onyx)' 'VERSION="9.3 (Blue Onyx)"'
release opensuse-leap 'openSUSE Leap' 15.5 'openSUSE Leap 15.5' CPE_NAME=cpe:/o:opensuse:leap:15.5
release arch 'Arch Linux' '' 'Arch Linux' BUILD_ID=rolling
rm /etc/debian_version
