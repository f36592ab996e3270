#!/bin/sh
for name in t-new t-old t-env t-last; do useradd "$name"; done
crontab -u t-old - <<'END'
# by hand
MAILTO=me
#Ansible: stays
1 2 * * * stay
#Ansible: moves
1 2 * * * move

#Ansible: goes
#@daily go
#Ansible: twice
* * * * * one
#Ansible: twice
* * * * * two
7 * * * * unnamed
8 * * * * unnamed too

END
printf 'A="1"\nB=2\nC="3"\nC="4"\n D=5\n' | crontab -u t-env -
printf '#Ansible: last\n* * * * * last\n' | crontab -u t-last -
