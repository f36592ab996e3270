# shellcheck shell=sh
echo old >/srv/patched
