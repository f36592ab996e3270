#!/bin/sh
mkdir -p /srv/t/parts/sub /srv/t/doomed/full /srv/t/unpacked /srv/t/stripped "/srv/t/it's -here"
cd /srv/t || exit
printf 'a=1\nb=2\n' >config
chown lab-user config
chmod 640 config
echo one >parts/1
echo two >parts/2
echo leaf >parts/sub/leaf
ln -s ../1 parts/sub/link
tar czf /srv/parts.tgz parts
echo old >timed
