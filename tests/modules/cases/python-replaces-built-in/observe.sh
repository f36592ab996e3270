#!/bin/sh
# Plugins run on the controller, so all that matters is in `out`.
true
