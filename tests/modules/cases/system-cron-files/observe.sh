#!/bin/sh
crontab -l
for file in /etc/cron.d/t-*; do
    stat -c '== %n %a %U' "$file" && cat -A "$file" && echo
done
