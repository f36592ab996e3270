#!/bin/sh
cd /srv/images || exit
for image in *; do
    echo "$image: $(blkid -p -o export "$image" | grep -E '^(TYPE|LABEL)=|^UUID=(11111111|22222222)' | sort | xargs)"
done
tune2fs -l grown | grep '^Block count'
