#!/bin/sh
find /srv/acl ! -type l -print0 | sort -z | xargs -0 getfacl --absolute-names
