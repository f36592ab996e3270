#!/bin/sh
printf '# top\n127.0.0.1 localhost\n\n10.0.0.1   one   uno # first\n10.0.0.2 two\n10.0.0.3 three tres\n10.0.0.4 four\n10.0.0.5 five\n# middle\n10.0.0.5 cinco\n10.0.0.6 six\n10.0.0.7 seven\n10.0.0.8 eight  ocho # kept\n10.0.0.9 nine\n::1 ip6-localhost  ip6-loopback\n' >hosts
printf '# top\npostmaster:    root\n\nwww: root # web\nold: root\nsame: a, b\n' >aliases
