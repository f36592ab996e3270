#!/bin/sh
# The first process of a virtual machine's container: makes disks from /guest, then becomes QEMU.
set -eu

make_disks() {
    # Devices cannot be opened there, and the guest mounts its own over this one.
    rm -f /guest/.dockerenv /guest/dev/null
    touch /guest/dev/null
    cp /etc/hostname /etc/hosts /guest/etc/
    cp /vm/prepare.sh /guest/usr/local/lib/lab/
    chroot /guest /usr/local/lib/lab/prepare.sh
    mke2fs -q -t ext4 -L root -d /guest /disks/root 6G
    truncate --size 4G /disks/nvme0 /disks/nvme1 /disks/nvme2
}

hand_over_address() {
    ip address flush dev eth0
    ip tuntap add tap0 mode tap
    ip link add bridge0 type bridge
    for link in eth0 tap0; do
        ip link set "$link" master bridge0 up
    done
    ip link set bridge0 up
}

# Inside another virtual machine /dev/kvm may open and yet be unable to run a kernel. Given no root, one that runs panics.
kvm_works() {
    [ -c /dev/kvm ] && timeout 10 qemu-system-x86_64 -accel kvm -cpu host -nodefaults -display none -serial stdio \
        -no-reboot -kernel /guest/boot/vmlinuz-*-amd64 -append 'console=ttyS0 quiet panic=-1' 2>&1 | grep -q 'Kernel panic'
}

make_disks
hand_over_address

if [ "$LAB_ACCEL" != tcg ] && kvm_works; then
    set -- -accel kvm -cpu host
else
    set -- -accel tcg -cpu qemu64,+rdrand
fi
for disk in nvme0 nvme1 nvme2 root; do
    set -- "$@" -drive "id=$disk,file=/disks/$disk,format=raw,if=none,cache=unsafe,discard=unmap" \
        -device "nvme,drive=$disk,serial=lab-$disk"
done
# The kernel has NVMe and ext4 built in, so it needs no initrd. The last line drops what is slowest to emulate.
options='root=/dev/nvme3n1 rootwait rw console=ttyS0 quiet net.ifnames=0'
options="$options mitigations=off norandmaps init_on_alloc=0 cryptomgr.notests fsck.mode=skip audit=0 SYSTEMD_SECCOMP=0"
[ ! -f /guest/etc/selinux/config ] || options="$options security=selinux enforcing=0"
mac=$(printf '52:54:00:00:00:%02x' "${LAB_ADDRESS##*.}")

echo "qemu $*"
exec qemu-system-x86_64 "$@" -m 1536 -nodefaults -display none -serial stdio \
    -kernel /guest/boot/vmlinuz-*-amd64 -append "$options" \
    -nic "tap,ifname=tap0,script=no,downscript=no,model=virtio-net-pci,mac=$mac"
