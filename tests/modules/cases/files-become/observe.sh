#!/bin/sh
cd /srv/t || exit
find . /home/lab-user/made -printf '%p %y %m %u:%g\n' | sort
grep -r . . | sort
