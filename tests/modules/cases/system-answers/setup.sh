# shellcheck shell=sh
rm -f /usr/bin/timedatectl
: >/etc/timezone
mkdir -p /srv/tree /srv/facts
touch /srv/tree/file
ln -s nowhere /srv/facts/gone.fact
printf '[main]\nload = 5%%\n' >/srv/facts/share.fact
echo 'lab lab/unsorted multiselect b, a' | debconf-set-selections
