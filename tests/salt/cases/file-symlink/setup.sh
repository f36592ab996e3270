#!/bin/sh
touch file other
ln -s old link
