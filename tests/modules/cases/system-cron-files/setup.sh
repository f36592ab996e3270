#!/bin/sh
cd /etc/cron.d || exit
printf '#Ansible: only\n* * * * * root only\n\n' >t-only
printf '# note\n#Ansible: only\n* * * * * root only\n' >t-noted
printf '#Ansible: open\n* * * * * root open' >t-unended
printf 'A="1"\n' >t-variable
printf '#Ansible: blank\n* * * * * root blank\n\n\n' >t-blank
chmod 600 t-noted
