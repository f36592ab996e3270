#!/bin/sh
grep "" /srv/*/file
