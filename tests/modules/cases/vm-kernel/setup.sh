#!/bin/sh
modprobe -a nbd veth
printf '# first\nveth # why\nbridge\n' >/etc/modules-load.d/old.conf
printf '# first\noptions dummy numdummies=5\noptions loop max_loop=3\n' >/etc/modprobe.d/old.conf
echo 'options veth a=1' >/etc/modprobe.d/one.conf
