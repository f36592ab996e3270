#!/bin/sh
printf 'one\n  two\nthree\n' | tee a b c d e f > /dev/null
