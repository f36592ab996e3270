#!/bin/sh
stat -c '%U:%G %Y' /srv/owned
cat /srv/repos/* /etc/apt/sources.list.d/* /home/lab-user/.ssh/authorized_keys
dpkg-query --show --showformat '${Status}\n' hello
