#!/bin/sh
# Usage: inspect.sh REBOOT_OWED_FILE KERNEL...
# Prints a line for each thing that holds of the driver, however it was installed.
set -eu

[ ! -e "$1" ] || echo reboot-owed
shift

if program=$(command -v nvidia-smi); then
    # NVIDIA's own installer leaves files that dpkg does not know.
    dpkg-query --search "$program" "$(readlink -f "$program")" 2>/dev/null | grep -q . || echo foreign
    if answer=$(timeout 60 nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>&1); then
        echo answers
    fi
    echo "nvidia-smi: $answer"
else
    echo no-nvidia-smi
fi

for source in /var/lib/dkms/nvidia*/*/source; do
    [ ! -e "$source" ] || echo dkms
done

for kernel; do
    find "/lib/modules/$kernel/" -regextype posix-extended \
        -regex '.*/nvidia(-current|-tesla(-[0-9]+)?)?(-open)?\.ko(\.[a-z]+)?' 2>/dev/null | grep -q . ||
        echo "no-module $kernel"
done
