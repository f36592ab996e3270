# shellcheck shell=sh
# Makes the container 200, which is a folder, and a stand-in for `pct exec VMID -- COMMAND`.
# Only in /dev may a folder hold devices.
mkdir /dev/200
ln -s /dev/200 /srv/200
mkdir -p /srv/200/bin /srv/200/dev /srv/200/etc /srv/200/root /srv/200/tmp
cp /bin/busybox /srv/200/bin/
grep '^root:' /etc/passwd >/srv/200/etc/passwd
grep '^root:' /etc/group >/srv/200/etc/group
mknod -m 666 /srv/200/dev/null c 1 3
chroot /srv/200 /bin/busybox --install -s /bin

cat >/usr/sbin/pct <<'END'
#!/bin/sh
[ "$(id -u)" = 0 ] || { echo 'please run as root' >&2; exit 255; }
[ "$1 $3" = 'exec --' ] || exit 255
[ -d "/srv/$2" ] || { echo "Configuration file 'nodes/$(uname -n)/lxc/$2.conf' does not exist" >&2; exit 2; }
folder=/srv/$2
shift 3
exec chroot "$folder" "$@"
END
chmod +x /usr/sbin/pct
