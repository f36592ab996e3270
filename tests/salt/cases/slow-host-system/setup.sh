#!/bin/sh
printf '%s\n' '1 1 * * * /bin/own' '# Lines below here are managed by Salt, do not edit' '# SALT_CRON_IDENTIFIER:job' '7 1 * * * /bin/old' '# SALT_CRON_IDENTIFIER:/bin/gone' '* * * * * /bin/gone' | crontab -
mkdir /mnt/old
mount -t tmpfs tmpfs /mnt/old
