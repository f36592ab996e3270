#!/bin/sh
# The package cache's first process. It serves Debian's archive and nothing else.
set -eu

mkdir -p /run/cache
cat >/run/cache/acng.conf <<'END'
CacheDir: /cache
LogDir: /run/cache
SocketPath: /run/cache/socket
Port: 3142
ForeGround: 1
ForceManaged: 1
PassThroughPattern: ^$
Remap-debian: http://deb.debian.org/debian ; http://deb.debian.org/debian
END
exec apt-cacher-ng -c /run/cache
