#!/bin/sh
groupadd old
useradd -m -G sudo -s /bin/bash dora
useradd -m eve
su dora -c 'umask 77; mkdir ~/.ssh; echo "ssh-rsa AAAAB3NzaC1yc2E= old" > ~/.ssh/authorized_keys'
