#!/bin/sh
echo old | tee old kept script real > /dev/null
chmod 750 script
ln -s real link
