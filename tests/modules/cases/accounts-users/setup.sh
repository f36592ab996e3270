#!/bin/sh
groupadd -g 2001 t-a
groupadd -g 2002 t-b
groupadd -g 2003 t-moves
groupadd -g 2004 t-same
groupadd -g 2005 t-retired
uid=3000
for name in t-edit t-join t-alone t-lock t-unlock t-keep t-homeless t-mover t-gone t-keyed; do
    uid=$((uid + 1))
    # shellcheck disable=SC2016
    useradd -m -u "$uid" -G t-a -p '$6$salt$old' "$name"
done
usermod -L t-unlock
usermod -e 2031-01-01 t-unlock
rm -r /home/t-homeless
