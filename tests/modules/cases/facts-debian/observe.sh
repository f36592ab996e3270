# shellcheck shell=sh
ls /etc/ansible/facts.d
