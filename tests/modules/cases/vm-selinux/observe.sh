#!/bin/sh
getenforce
stat -c '%n %C' /srv/www/* /etc/exports
