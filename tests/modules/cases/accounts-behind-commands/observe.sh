# shellcheck shell=sh
grep -E '^(renamed|joiner|204818|305)' /etc/passwd /etc/group | cut -d: -f1,2
cat /srv/seen
systemctl is-enabled outside.service
