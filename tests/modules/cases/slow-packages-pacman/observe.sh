#!/bin/sh
pacman -Q
pacman -Qqd
