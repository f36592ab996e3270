#!/bin/sh
git init -q -b master '<CASE>/origin'
cd '<CASE>/origin' || exit
for version in 1 2; do
    echo "$version" > f
    git add f
    git -c user.name=A -c user.email=a@a.example commit -q -m "$version"
    git tag "v$version"
done
