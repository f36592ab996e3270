#!/bin/sh
# Gives /etc/pve the rules of Proxmox's cluster file system, which needs a FUSE that containers lack.

# Every file comes to be as root:www-data with mode 0640, whatever the umask.
mkdir -p /etc/pve /var/lib/docker/pve
mount --bind /var/lib/docker/pve /etc/pve
chgrp www-data /etc/pve
chmod 2750 /etc/pve
setfacl -d -m u::rwx,g::rx,o::- /etc/pve
for name in copy template line block replace gone; do echo old >/etc/pve/$name.cfg; done

# The kernel answers EPERM to any SSH session that sets an owner, mode or attribute, or makes a link.
mkdir -p /etc/systemd/system/ssh.service.d
cat >/etc/systemd/system/ssh.service.d/pve.conf <<'END'
[Service]
SystemCallErrorNumber=EPERM
SystemCallFilter=~@chown chmod fchmod fchmodat setxattr lsetxattr fsetxattr link linkat symlink symlinkat
END
systemctl daemon-reload
systemctl restart ssh
