#!/bin/sh
# Serves one signed repository under many names.
mkdir -p /srv/www/repo/dists/stable /srv/build/DEBIAN
cd /srv/www/repo || exit
for name in tiny held single local; do
    printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n' "$name" > /srv/build/DEBIAN/control
    dpkg-deb --build /srv/build "$name.deb" > /dev/null
done
for name in tiny held; do
    dpkg-deb --field "$name.deb"
    printf 'Filename: %s\nSize: %s\nSHA256: %s\n\n' "$name.deb" "$(wc -c < "$name.deb")" "$(sha256sum < "$name.deb" | cut -c-64)"
done > Packages
cd dists/stable || exit
printf 'Suite: stable\nComponents: main extra\nArchitectures: amd64 arm64\nDate: %s\nSHA256:\n' "$(date -Ru)" > Release
for folder in main/binary-amd64 main/binary-arm64 extra/binary-amd64 extra/binary-arm64; do
    mkdir -p "$folder"
    cp ../../Packages "$folder"
    echo " $(sha256sum < ../../Packages | cut -c-64) $(wc -c < ../../Packages) $folder/Packages" >> Release
done
gpg --batch --quiet --passphrase '' --quick-generate-key lab ed25519 2> /dev/null
gpg --batch --clearsign --output InRelease Release
cd /srv/www || exit
gpg --export > key.gpg
gpg --export --armor > key.asc
for name in armored binary text parts moved clean off on named widened narrowed other gone; do ln -s repo "$name"; done
cd /etc/apt/sources.list.d || exit
rm -f ./*
: > ../sources.list
echo 'deb [trusted=yes] http://127.0.0.1:8000/moved stable main' > moved.list
echo 'deb [trusted=yes] http://127.0.0.1:8000/widened stable main' > widened.list
echo 'deb [trusted=yes] http://127.0.0.1:8000/repo stable main' > clean.list
echo 'deb [trusted=yes] http://127.0.0.1:8000/off stable main' > off.list
echo '# deb [trusted=yes] http://127.0.0.1:8000/on stable main' > on.list
echo 'deb [trusted=yes arch=arm64] http://127.0.0.1:8000/narrowed/ stable main extra # mine' > narrowed.list
printf 'deb [trusted=yes] http://127.0.0.1:8000/%s stable main extra\n' other gone > other.list
systemd-run --quiet python3 -m http.server --bind 127.0.0.1 --directory /srv/www 8000
until curl -s -o /dev/null 127.0.0.1:8000; do sleep 0.2; done
