#!/bin/sh
for file in /etc/sudoers.d/[a-z]* /srv/rules/*; do
    stat --format '%n %a %U %G' "$file"
    cat "$file"
done
