#!/bin/sh
ufw allow 22/tcp
ufw allow 23 comment old
ufw allow log 24
ufw allow in on eth9 from 10.0.0.0/8 to any port 25 proto udp
ufw allow from fd00::1 to any port 26
ufw allow from 0.0.0.0/0 to any port 27
ufw allow out 28
ufw allow 29
