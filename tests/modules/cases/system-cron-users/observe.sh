#!/bin/sh
for name in root lab-admin t-new t-old t-env t-last; do
    echo "== $name"
    crontab -l -u "$name" 2>&1 | cat -A
done
for file in /tmp/crontab*; do
    stat -c '== backup %a %U' "$file" && cat -A "$file"
done
