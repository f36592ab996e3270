#!/bin/sh
# Leaves a real dpkg in the middle of an installation until /run/release exists, and prints its id.

# NAME SCRIPT: /srv/NAME.deb, which runs the script when it is installed.
build() {
    mkdir -p "/srv/$1/DEBIAN"
    printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: lab\nDescription: test\n' "$1" >"/srv/$1/DEBIAN/control"
    printf '#!/bin/sh\n%s\n' "$2" >"/srv/$1/DEBIAN/postinst"
    chmod 755 "/srv/$1/DEBIAN/postinst"
    dpkg-deb --build "/srv/$1" >/dev/null
}

build t-holder 'touch /run/held; until [ -e /run/release ]; do sleep 0.2; done'
build t-patient true
build t-slow 'sleep 3'

# A repository of those alone, which apt reads quickly.
cd /srv || exit
for name in t-patient t-slow; do
    cat $name/DEBIAN/control
    printf 'Filename: ./%s.deb\nSize: %s\nSHA256: %s\n\n' $name "$(wc -c <$name.deb)" "$(sha256sum <$name.deb | cut -c 1-64)"
done >Packages
echo 'deb [trusted=yes] file:/srv ./' >/etc/apt/sources.list
apt-get update >/dev/null 2>&1

# Counts the real attempts to install.
cat >/usr/local/bin/apt-get <<'END'
#!/bin/sh
case $* in *--simulate*) ;; *) echo >>/run/apt-tries ;; esac
exec /usr/bin/apt-get "$@"
END
chmod 755 /usr/local/bin/apt-get

dpkg --install t-holder.deb >/dev/null 2>&1 &
timeout 300 sh -c 'until [ -e /run/held ]; do sleep 0.1; done'
echo $!
