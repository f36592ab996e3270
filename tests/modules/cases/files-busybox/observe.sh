#!/bin/sh
cd /srv/t || exit
find . | sort | while IFS= read -r path; do
    stat -c '%n %a %U:%G' "$path"
    if [ -L "$path" ]; then readlink "$path"; elif [ -f "$path" ]; then cat "$path"; fi
done
stat -c %Y timed | grep -x 981173106
tar tzf /srv/packed.tgz | sort
