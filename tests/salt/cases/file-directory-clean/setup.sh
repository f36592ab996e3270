#!/bin/sh
mkdir -p d/sub
touch d/stray d/a.keep d/sub/stray
