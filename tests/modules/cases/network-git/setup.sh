#!/bin/sh
git init --quiet --initial-branch main /srv/origin
cd /srv/origin || exit
for version in 1 2; do
    echo $version >file
    git add file
    git -c user.name=lab -c user.email=lab@lab.example commit --quiet --message "Version $version"
    git tag "v$version"
    git clone --quiet . "/srv/at-$version"
done
echo edited >/srv/at-2/file
