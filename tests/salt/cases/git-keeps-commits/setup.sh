#!/bin/sh
commit() {
    echo "$2" > "$1/f"
    git -C "$1" add f
    git -C "$1" -c user.name=A -c user.email=a@a.example commit -q -m "$2"
}
cd '<CASE>' || exit
git init -q -b master origin
commit origin first
for name in kept reset behind; do git clone -q "$PWD/origin" "$name"; done
commit kept own
commit reset own
commit origin second
