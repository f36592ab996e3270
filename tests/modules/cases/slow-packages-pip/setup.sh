#!/bin/sh
mkdir -p /srv/wheels
# NAME VERSION [REQUIREMENT]
wheel() {
    root=$(mktemp -d)
    info=$root/$1-$2.dist-info
    mkdir "$info"
    : >"$root/$1.py"
    : >"$info/RECORD"
    printf '%s\n' 'Metadata-Version: 2.1' "Name: $1" "Version: $2" ${3:+"Requires-Dist: $3"} >"$info/METADATA"
    printf '%s\n' 'Wheel-Version: 1.0' 'Root-Is-Purelib: true' 'Tag: py3-none-any' >"$info/WHEEL"
    python3 -m zipfile -c "/srv/wheels/$1-$2-py3-none-any.whl" "$root"/*
}
wheel t_one 1.0
wheel t_one 2.0
wheel t_two 1.0
wheel t_two 2.0
wheel t_app 1.0 t_lib
wheel t_lib 1.0
wheel t_old 1.0
printf '[global]\nno-index = true\nfind-links = /srv/wheels\n' >/etc/pip.conf
echo t_app >/srv/requirements.txt
pip3 install --quiet --break-system-packages t_two==1.0 t_old
