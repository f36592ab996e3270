#!/bin/sh
uname -n
head /etc/hostname /etc/HOSTNAME /etc/machine-info /etc/conf.d/hostname /etc/sysconfig/network
