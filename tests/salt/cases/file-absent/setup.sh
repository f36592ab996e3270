#!/bin/sh
mkdir -p tree/sub
touch file stays tree/sub/a
ln -s none dangling
