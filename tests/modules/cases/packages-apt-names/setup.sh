#!/bin/sh
# A local repository of tiny packages, in place of Debian's.
mkdir -p /srv/repo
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
for name in t-pinned t-open t-least t-latest t-held t-older t-two; do
    for version in 1.0 1.5 2.0; do package . "$name" "$version"; done
done
for name in t-kept t-gone t-purged t-left t-half t-wild-a t-wild-b t-quiet t-built; do
    package . "$name" 1.0
done
package . build-essential 1.0
package . t-lib 1.0
package . t-app 1.0 'Depends: t-lib' 'Recommends: t-extra'
package . t-extra 1.0
package . t-impl-a 1.0 'Provides: t-virtual, t-shared'
package . t-impl-b 1.0 'Provides: t-shared'
for file in *.deb; do
    dpkg-deb --field "$file"
    printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$file" "$(wc -c <"$file")" "$(sha256sum <"$file" | cut -d' ' -f1)"
done >Packages
printf '%s\n' 'Package: t-app' 'Binary: t-app' 'Version: 1.0' 'Architecture: all' 'Build-Depends: t-built' 'Directory: .' >Sources
printf '%s [trusted=yes] copy:/srv/repo ./\n' deb deb-src >/etc/apt/sources.list
apt-get update -qq
dpkg -i t-open_1.0.deb t-least_1.0.deb t-latest_1.0.deb t-held_1.0.deb t-older_2.0.deb t-two_1.0.deb \
    t-kept_1.0.deb t-gone_1.0.deb t-purged_1.0.deb t-left_1.0.deb
dpkg -r t-left
apt-mark hold t-held
apt-mark auto t-kept
dpkg --unpack t-half_1.0.deb
printf '#!/bin/sh\nexit 7\n' >/usr/sbin/policy-rc.d
chmod 755 /usr/sbin/policy-rc.d
: >/var/log/policy
touch -d '2 days ago' /var/lib/apt/lists
