#!/bin/sh
mkdir folder
echo old | tee file taken taken.old > /dev/null
ln -s folder allowed
ln -s folder refused
ln -s folder forced
