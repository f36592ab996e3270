#!/bin/sh
# A lab host's first process: installs what the lab passed in the environment, then becomes systemd.
set -eu

first_boot() {
    (
        umask 077
        printf '%s\n' "$LAB_ED25519_KEY" >/etc/ssh/ssh_host_ed25519_key
        printf '%s\n' "$LAB_ECDSA_KEY" >/etc/ssh/ssh_host_ecdsa_key
    )
    for key in /etc/ssh/ssh_host_*_key; do
        ssh-keygen -y -f "$key" >"$key.pub"
    done
    mkdir /etc/ssh/lab_keys
    for user in root lab-admin lab-user; do
        printf '%s\n' "$LAB_CLIENT_KEY" >"/etc/ssh/lab_keys/$user"
    done
    echo "Acquire::http::Proxy::deb.debian.org \"$LAB_APT_PROXY\";" >/etc/apt/apt.conf.d/51lab-proxy
    systemd-id128 new >/etc/machine-id
}

[ -d /etc/ssh/lab_keys ] || first_boot

for cgroup in $(findmnt --submounts --list --noheadings --output TARGET /sys/fs/cgroup); do
    mount -o remount,bind,rw "$cgroup"
done

# Of the kernel's settings only these belong to the container; the others stay read-only.
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,rw /proc/sys/net

# A reboot restarts the container, and must look like a new boot.
cat /proc/sys/kernel/random/uuid >/run/lab-boot-id
mount --bind /run/lab-boot-id /proc/sys/kernel/random/boot_id

exec env -i container=docker /sbin/init
