#!/bin/sh
mkdir -p d/inner r same
touch d/stray d/inner/stray r/stray same/stray
