#!/bin/sh
printf 'one\ntwo words' > a
echo one | tee c e > /dev/null
