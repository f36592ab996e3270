#!/bin/sh
stat -c '%n %a %U %G' /home/t-*/.ssh /home/t-*/.ssh/* /srv/shared /srv/shared/*
head /home/t-*/.ssh/* /srv/shared/*
