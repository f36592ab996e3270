#!/bin/sh
printf 'bind 1\n#port 2\nbind 3\n' | tee a b c > /dev/null
