#!/bin/sh
mkdir -p /srv/acl/tree/below /srv/acl/shared /srv/acl/partly
cd /srv/acl || exit
touch new 'a: b' kept leaving masked target tree/data tree/program partly/file
chmod 755 tree/program
ln -s target link
ln -s ../kept tree/link
setfacl -m u:lab-user:rw kept leaving masked partly
setfacl -d -m g:lab-admin:rx shared
