#!/bin/sh
id -un
echo apart >&2
