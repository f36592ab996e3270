#!/bin/sh
for name in set strict tight absent gone; do
    printf '; top\nglobal=1\n\n[main]\n# the port\nport=80\nhost : x\nname   =   a b  \n  indented = 1\nflag\n;off = 1\nempty =\n\n\n[other]\nkey = value\nlong = one\n  two\n\n# about last\n[last]\nz=1' >$name.ini
done
printf '[main]\nport: 80\n' >colon.ini
printf 'Port 22\nUsePAM  yes\n' >space.ini
printf '[main]\r\nport = 80\r\n' >crlf.ini
printf '[main]\nport = 80\n' >same.ini
