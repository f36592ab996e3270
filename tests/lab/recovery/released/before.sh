# shellcheck shell=sh
# journal.tar.gz has /srv/old and both accounts' journals, as converge 0.1.0 left them after this
# script and site.yaml.
mkdir -p /srv/old/gone && cd /srv/old || exit
echo old >setting
echo inner >gone/file
install -m 600 /dev/null secret
