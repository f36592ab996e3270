#!/bin/sh
mkdir /srv/m
cd /srv/m || exit
mkdir gone loose full tuned other again one
touch full/file one/one
cat >/etc/fstab <<'END'
# kept  
	
/dev/a	/srv/m/spaced   ext4  defaults  0  0  # why
/dev/a /srv/m/short ext4 defaults
/dev/a /srv/m/twice ext4 ro 0 0
/dev/b /srv/m/twice ext4 ro 0 0
/dev/a /srv/m/dropped ext4 ro 0 0
/swap1 none swap sw 0 0
/swap2 none swap sw 0 0
/swap3 swap swap sw 0 0
tmpfs /srv/m/gone tmpfs defaults 0 0
tmpfs /srv/m/full tmpfs defaults 0 0
tmpfs /srv/m/tuned tmpfs size=1m 0 0
tmpfs /srv/m/again tmpfs size=1m 0 0
END
printf 'too short' >>/etc/fstab
for point in gone tuned again; do
    mount "/srv/m/$point"
done
mount -t tmpfs loose loose
mount -t tmpfs other other
echo '# empty' >/srv/m/own.fstab
