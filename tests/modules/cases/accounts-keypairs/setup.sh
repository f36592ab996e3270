#!/bin/sh
mkdir /srv/keys /srv/before
cd /srv/keys || exit
for name in kept renamed stale retyped never forced gone; do
    ssh-keygen -q -t ed25519 -N '' -C old -f $name
done
ssh-keygen -q -t ecdsa -b 256 -N '' -C old -f reformed
echo junk >mended
chmod 600 mended
cp -p ./* ../before
cp kept.pub stale.pub
chown daemon retyped retyped.pub
