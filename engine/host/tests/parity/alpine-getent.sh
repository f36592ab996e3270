#!/bin/sh
# Like the `getent` of musl: it has no options, and stops at the first key that it does not find.
database=$1
shift
[ $# -gt 0 ] || exec /usr/bin/getent "$database"
for key do
    /usr/bin/getent "$database" -- "$key" || exit 2
done
