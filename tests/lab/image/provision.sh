#!/bin/sh
# Runs inside a bare Debian root, from the folder of this recipe, and turns it into a lab host.
set -eu

configure_apt() {
    # Docker's own Debian image has settings that no real host has.
    rm -f /etc/apt/apt.conf.d/docker-* /etc/dpkg/dpkg.cfg.d/docker* /etc/apt/sources.list.d/*
    cp dpkg.conf /etc/dpkg/dpkg.cfg.d/lab
    echo 'deb http://deb.debian.org/debian bookworm main' >/etc/apt/sources.list
    cat >/etc/apt/apt.conf.d/50lab <<'END'
Acquire::Check-Valid-Until "false";
Acquire::Languages "none";
APT::Install-Recommends "false";
END
    apt-get update --quiet --error-on=any
}

add_users() {
    hash=$(openssl passwd -6 -salt lab lab-password)
    useradd --create-home --shell /bin/bash lab-admin
    useradd --create-home --shell /bin/bash --password "$hash" lab-user
    cat >/etc/sudoers.d/lab <<'END'
lab-admin ALL=(ALL:ALL) NOPASSWD: ALL
lab-user ALL=(ALL:ALL) ALL
END
    chmod 440 /etc/sudoers.d/lab
}

configure_sshd() {
    rm -f /etc/ssh/ssh_host_*
    # The lab's key is kept outside the homes, so that a test may rewrite root's authorized_keys.
    cat >/etc/ssh/sshd_config.d/50-lab.conf <<'END'
HostKey /etc/ssh/ssh_host_ed25519_key
HostKey /etc/ssh/ssh_host_ecdsa_key
AuthorizedKeysFile .ssh/authorized_keys /etc/ssh/lab_keys/%u
END
}

configure_systemd() {
    # A container shares this machine's kernel, which these units would reconfigure.
    systemctl mask systemd-sysctl.service systemd-binfmt.service systemd-modules-load.service \
        systemd-pstore.service systemd-random-seed.service systemd-remount-fs.service \
        proc-sys-fs-binfmt_misc.automount dev-hugepages.mount sys-fs-fuse-connections.mount \
        sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
        getty.target console-getty.service e2scrub_reap.service
    # These would change a host behind a test's back.
    systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer \
        fstrim.timer systemd-tmpfiles-clean.timer
    systemctl set-default multi-user.target
    rm -rf /var/log/journal /var/lib/dbus/machine-id
    : >/etc/machine-id
}

configure_apt
xargs ./install.sh <base-packages
add_users
configure_sshd
configure_systemd
