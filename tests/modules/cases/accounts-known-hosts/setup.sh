#!/bin/sh
ssh-keygen -q -t ed25519 -N '' -f /srv/key
echo "hidden $(cut -d ' ' -f 1,2 /srv/key.pub)" >/srv/hashed
ssh-keygen -H -f /srv/hashed
cat >/srv/known <<END
# note
same,10.0.0.1 ssh-ed25519 AAAAone note
rekeyed ssh-ed25519 AAAAone
rekeyed ssh-rsa AAAAone
@revoked rekeyed ssh-ed25519 AAAAbad
dropped ssh-ed25519 AAAAone
dropped ssh-rsa AAAAone
exposed ssh-ed25519 AAAAone
$(cut -d ' ' -f 1 /srv/hashed) ssh-ed25519 AAAAone
END
chmod 640 /srv/known
echo "gone $(cut -d ' ' -f 1,2 /srv/key.pub)" >>/srv/hashed
chmod 600 /srv/hashed
mkdir -p /root/.ssh
