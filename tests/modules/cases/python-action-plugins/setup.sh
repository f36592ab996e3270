# shellcheck shell=sh
echo before >/srv/patched
