#!/bin/sh
mkdir -p dressed/old
touch dressed/stray dressed/old/stray dressed/own.skip
