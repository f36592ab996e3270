#!/bin/sh
rpm -qa | sort
head -n 20 /etc/yum.repos.d/*
