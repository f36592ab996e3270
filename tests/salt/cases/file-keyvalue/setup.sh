#!/bin/sh
printf 'port=1\n# host=old\n' | tee a b > /dev/null
echo 'Permit yes' > c
