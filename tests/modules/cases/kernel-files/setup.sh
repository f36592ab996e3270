#!/bin/sh
mkdir /srv/sysctl
cd /srv/sysctl || exit
printf '# kept\n  ; indented  \n\na.one = 1\na.twice = 1\nnonsense\na.twice=1\n-a.quiet = x = y\na.gone=3\na.last\t=\t4  5' >untidy.conf
printf 'a.same = 1  2\na.dup = 1\na.dup = 2\n' >same.conf
printf 'a.dup = 1\nb = 1\na.dup = 2\n' >twice.conf
echo 'net.ipv4.no_such_key=1' >unknown.conf
echo 'net.ipv4.ip_default_ttl = 70' >stale.conf
echo 'a.one=1' >real.conf
chmod 600 real.conf untidy.conf
ln -s real.conf link.conf
mkdir -p /etc/modprobe.d
printf '# note  \nblacklist   spaced\n  blacklist indented\nblacklist gone\n#blacklist off\nblacklist gone \nblacklist a-b' >/etc/modprobe.d/old.conf
