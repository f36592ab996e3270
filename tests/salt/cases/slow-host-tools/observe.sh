#!/bin/sh
cd /srv || exit
ls -d ./*/lib/python3*/site-packages/tiny.py
grep system-site ./*/pyvenv.cfg
cat patched detached/version /root/.ssh/other_keys
find tidy | sort
ls -d bare.git/HEAD work/.git
true
