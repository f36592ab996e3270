#!/bin/sh
getent passwd ann bob carl dora eve lab-admin
getent group staffers ops old users sudo ann fay gus team crew
getent shadow ann | cut -d: -f1,2,4-
cat /home/ann/.ssh/authorized_keys /home/dora/.ssh/authorized_keys /home/ann/who
stat -c '%n %U %G %a' /home/* /home/ann/.ssh /home/ann/.ssh/* /srv/* /srv/a/b
