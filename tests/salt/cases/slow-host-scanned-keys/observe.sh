#!/bin/sh
cut -d" " -f1,2 /srv/any /srv/right /srv/wrong /root/at-home
