#!/bin/sh
mkdir -p tree/sub
touch file file2 tree/a tree/sub/b
