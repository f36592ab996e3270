#!/bin/sh
mkdir /srv/alt
cd /srv/alt || exit
touch a 'b - c' a.1
for name in picked ranked free gone; do
    update-alternatives --install /srv/alt/$name t-$name /srv/alt/a 10
    update-alternatives --install /srv/alt/$name t-$name '/srv/alt/b - c' 20
done
update-alternatives --set t-free /srv/alt/a
