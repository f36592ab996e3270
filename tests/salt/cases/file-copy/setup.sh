#!/bin/sh
mkdir tree
for name in a b c d tree/e; do echo "$name" > "$name"; done
chmod 750 a
