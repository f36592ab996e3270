#!/bin/sh
mkdir /srv/keys /srv/before
cd /srv/keys || exit
for name in kept strict open; do
    ssh-keygen -q -t ed25519 -N '' -C old -f $name
done
ssh-keygen -q -t ed25519 -N secret-1 -a 1 -C old -f locked
echo junk >broken
chmod 600 broken
cp -p ./* ../before
chmod 644 open
