#!/bin/sh
printf '#Port 22\nother\n' > a
printf 'one\ntwo' | tee b c d > /dev/null
