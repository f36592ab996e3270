#!/bin/sh
mkdir -p /srv/www
echo old | tee /srv/www/copied /srv/www/edited /srv/www/reset /srv/www/typed >/dev/null
restorecon /etc
restorecon -R /srv
chcon -t var_log_t /srv/www/copied /srv/www/edited /srv/www/reset
