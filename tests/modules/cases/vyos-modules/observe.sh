# shellcheck shell=sh
cd /config || exit
tail -n +1 active config.boot commits
echo "sessions: $(ls sessions)"
