#!/bin/sh
# Runs inside an image that is being built: adds a Docker engine, Compose, a registry and `lab-app`.
set -eu

# Debian 12 has no Compose v2. These packages of Debian 13 need no newer library, and only they are taken from it.
install_packages() {
    echo 'deb http://deb.debian.org/debian trixie main' >/etc/apt/sources.list.d/trixie.list
    printf 'Package: *\nPin: release n=trixie\nPin-Priority: 1\n' >/etc/apt/preferences.d/trixie
    apt-get update --quiet --error-on=any
    apt-get download docker.io/trixie docker-cli/trixie docker-compose/trixie
    rm /etc/apt/sources.list.d/trixie.list /etc/apt/preferences.d/trixie /var/lib/apt/lists/*_trixie_*
    /usr/local/lib/lab/install.sh ./*.deb busybox-static docker-registry
    rm ./*.deb
}

# Both serve the same images, and only to the host itself. `lab-app` starts them.
configure_registries() {
    systemctl disable docker-registry.service
    cat >/etc/systemd/system/lab-registry@.service <<'END'
[Service]
User=docker-registry
ExecStart=/usr/bin/docker-registry serve /etc/docker/registry/%i.yml
END
    for port in 5000 5001; do
        cat >"/etc/docker/registry/$port.yml" <<END
version: 0.1
storage: {filesystem: {rootdirectory: /var/lib/docker-registry}}
http: {addr: "127.0.0.1:$port"}
END
    done
    echo 'auth: {htpasswd: {realm: lab, path: /etc/docker/registry/users}}' >>/etc/docker/registry/5001.yml
    perl -e 'print "$_:", crypt("lab-password", q($2b$04$) . "." x 22), "\n" for qw(lab-user lab-admin)' \
        >/etc/docker/registry/users
}

install_packages
configure_registries
install lab-app.sh /usr/local/bin/lab-app
