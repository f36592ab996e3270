#!/bin/sh
grep -r "" /srv/apk /srv/snap /etc/apk/world | sort
