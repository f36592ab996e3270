#!/bin/sh
# A local repository of tiny packages, in place of Debian's.
mkdir -p /srv/repo /srv/loose
# FOLDER NAME VERSION [FIELD...]
package() {
    folder=$1 name=$2 version=$3
    shift 3
    root=$(mktemp -d)
    chmod 755 "$root"
    mkdir "$root/DEBIAN" "$root/etc"
    echo "$version" >"$root/etc/$name.conf"
    echo "/etc/$name.conf" >"$root/DEBIAN/conffiles"
    printf '#!/bin/sh\n/usr/sbin/policy-rc.d 2>/dev/null\necho "%s $?" >>/var/log/policy\n' "$name" \
        >"$root/DEBIAN/postinst"
    chmod 755 "$root/DEBIAN/postinst"
    printf '%s\n' "Package: $name" "Version: $version" 'Architecture: all' 'Maintainer: Lab' \
        'Description: A test package' "$@" >"$root/DEBIAN/control"
    dpkg-deb -Znone --build "$root" "$folder/${name}_$version.deb" >/dev/null
}
cd /srv/repo || exit
package . t-tool 1.0
package . t-two 1.0
package . t-two 2.0
package . t-orphan 1.0
package /srv/loose t-loose 1.0 'Depends: t-tool (>= 1.0) | t-nowhere'
package /srv/loose t-loose 2.0 'Depends: t-nowhere | t-tool (>= 1.0)'
package /srv/loose t-needy 1.0 'Depends: t-nowhere'
package /srv/loose t-rival 1.0 'Conflicts: t-two'
package /srv/loose t-remote 1.0
for file in *.deb; do
    dpkg-deb --field "$file"
    printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$file" "$(wc -c <"$file")" "$(sha256sum <"$file" | cut -d' ' -f1)"
done >Packages
echo 'deb [trusted=yes] copy:/srv/repo ./' >/etc/apt/sources.list
apt-get update -qq
dpkg -i t-two_1.0.deb t-orphan_1.0.deb
# Ansible's image has more packages, which must not look unused.
apt-mark showauto | xargs apt-mark manual
apt-mark auto t-orphan
rm -f /usr/sbin/policy-rc.d
: >/var/log/policy
systemd-run --quiet busybox httpd -f -p 127.0.0.1:8000 -h /srv/loose
