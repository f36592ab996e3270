#!/bin/sh
# Runs inside a Debian 13 image that is being built: puts uutils and sudo-rs in place of GNU's programs and sudo.
set -eu

../lab/install.sh rust-coreutils sudo-rs
for program in /usr/lib/cargo/bin/coreutils/* /usr/lib/cargo/bin/sudo; do
    ln -s "$program" /usr/local/bin/
done
# Whatever asks for sudo must not get the usual one.
ln -sf /usr/lib/cargo/bin/sudo /usr/bin/sudo
[ -L /usr/local/bin/stat ] && [ -x /usr/local/bin/stat ]
sudo --version 2>&1 | grep sudo-rs
