#!/bin/sh
cat -A /etc/locale.gen
locale -a
