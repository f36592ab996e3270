#!/bin/sh
find /usr/local/lib /opt -iname 't_*.dist-info' -printf '%p %m\n' | sort
