#!/bin/sh
# A local repository of tiny packages.
mkdir -p /srv/repo /etc/yum.repos.d
# NAME VERSION [TAG...]
package() {
    name=$1 version=$2
    shift 2
    printf '%s\n' "Name: $name" "Version: $version" 'Release: 1' 'Summary: A test' 'License: MIT' \
        'BuildArch: noarch' "$@" '%description' '%files' >/tmp/test.spec
    rpmbuild --quiet -bb --define '_rpmdir /srv/repo' --define '__os_install_post %{nil}' /tmp/test.spec
}
package t-app 1.0 'Requires: t-lib' 'Provides: t-virtual'
package t-lib 1.0
package t-gone 1.0
package t-file 1.0
package t-old 1.0
package t-old 2.0
mv /srv/repo/noarch/t-file-1.0-1.noarch.rpm /srv
createrepo_c --quiet /srv/repo
printf '[local]\nname = Local\nbaseurl = file:///srv/repo\ngpgcheck = 0\n\n' >/etc/yum.repos.d/local.repo
printf '[one]\nenabled = 0\n\n[two]\nenabled = 0\nname = Two\n\n' >/etc/yum.repos.d/pair.repo
mkdir -p /etc/dnf/vars
echo 1 >/etc/dnf/vars/releasever
dnf --quiet --assumeyes install t-gone t-old-1.0
cat >/srv/one.asc <<'END'
-----BEGIN PGP PUBLIC KEY BLOCK-----

mDMEay4HzRYJKwYBBAHaRw8BAQdAn7vuMRdXkXWCvXvqPRKpxzdXVBaoy4lwCsgA
Q1jnDCC0A29uZYiQBBMWCAA4FiEEIyPWyN92LkWAXADA7EMY/gJRyE4FAmsuB80C
GwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQ7EMY/gJRyE42kwEA6QT5qDoA
ljxFN1OrfB4P69XoIlhLb/TGTLjGSiKXArEBALNGcYu4dlT+K1I5MY5edIagNiNP
zsqu2rWNBlAkI48F
=UACE
-----END PGP PUBLIC KEY BLOCK-----
END
