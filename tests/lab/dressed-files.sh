#!/bin/sh
# The container's own root may lack chattr's flags. This folder is on the machine's disk.
mount --bind /var/lib/docker /srv
mkdir /srv/files /srv/inheriting
cd /srv/files || exit
for name in copy template lineinfile blockinfile replace; do
    echo old >$name
    chown daemon:adm $name
    chmod 2750 $name
    setfacl -m u:lab-user:rw,g:users:r $name
    setfattr -n user.origin -v "by hand" $name
done
echo old >flagged
echo old >unflagged
chattr +dA unflagged
echo old >../inheriting/bare
setfacl -d -m u:lab-user:rw ../inheriting
