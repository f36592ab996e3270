#!/bin/sh
for name in new picked ranked free gone; do update-alternatives --query t-$name; done
