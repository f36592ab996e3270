#!/bin/sh
zfs list -H -t all -o name,origin
zfs get -H -p -r -s local all tank | sort
