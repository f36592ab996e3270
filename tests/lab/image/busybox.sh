#!/bin/sh
# Runs inside an image that is being built: puts BusyBox in place of sh and the ordinary utilities.
set -eu

gnu=$(dpkg --listfiles coreutils diffutils findutils grep gzip sed tar | sed -n 's|.*/bin/||p')
for applet in $(busybox --list); do
    if echo "$gnu" | grep -qxF -- "$applet"; then
        ln -s /bin/busybox "/usr/local/bin/$applet"
    fi
done
ln -sf busybox /bin/sh
