#!/bin/sh
grep ^t- /etc/passwd
grep ^t- /etc/group
grep ^t- /etc/shadow | cut -d: -f1,2,4-
find /home/t-* /srv -name '.bash*' -o -printf '%p %m %u %g\n' | sort
cut -d' ' -f1,3- /home/t-*/.ssh/*.pub
ssh-keygen -y -P 'open sesame' -f /home/t-keyed/.ssh/id_ed25519 | cut -d' ' -f1
