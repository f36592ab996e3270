#!/bin/sh
groupadd --gid 2100 retired
