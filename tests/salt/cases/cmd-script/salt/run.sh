#!/bin/sh
# shellcheck shell=sh
printf '%s\n' "$@" >> log
