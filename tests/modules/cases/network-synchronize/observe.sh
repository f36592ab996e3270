#!/bin/sh
find /srv -type f | sort | xargs grep ""
