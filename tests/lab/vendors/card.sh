#!/bin/sh
# Usage: card.sh SLOT CLASS [DRIVER]
# Plugs an NVIDIA device into the made-up PCI bus.
set -eu

device=/var/lib/stand-in/pci/devices/0000:$1
mkdir -p "$device"
echo 0x10de >"$device/vendor"
echo 0x1b38 >"$device/device"
echo "0x${2}00" >"$device/class"
echo 0 >"$device/irq"
: >"$device/resource"
head -c 256 /dev/zero >"$device/config"
[ $# -gt 2 ] || exit 0
mkdir -p "$device/../../drivers/$3"
ln -s "../../drivers/$3" "$device/driver"
