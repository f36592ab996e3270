# shellcheck shell=sh
# The account and the state of a VyOS router. stand-in/install.yaml brings its programs.
groupadd vyattacfg
ln -s bash /bin/vbash
usermod --shell /bin/vbash --append --groups vyattacfg lab-admin
mkdir -p /config/sessions /opt/vyatta/etc/functions
tr ' ' '\t' >/config/active <<'END'
interfaces ethernet eth0 address dhcp
interfaces ethernet eth1 address 192.0.2.1/24
interfaces ethernet eth1 description LAN
interfaces loopback lo
service ssh port 22
system host-name edge
system login user vyos authentication encrypted-password $6$salt$0ldHashOfThePassword
system name-server 192.0.2.53
END
cp /config/active /config/config.boot
printf '2025-03-30 08:53:03 by root via boot-config-loader\n' >/config/commits
chgrp -R vyattacfg /config
chmod -R g+w /config
