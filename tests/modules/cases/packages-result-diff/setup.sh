#!/bin/sh
mkdir /srv/repos
echo text >/srv/owned
touch -d @86400 /srv/owned
