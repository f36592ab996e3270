#!/bin/sh
mkdir -p /srv/site /srv/logs
echo stale >/srv/site/stale
echo line >/srv/logs/app.log
