# shellcheck shell=sh disable=SC2154
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

download() {
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --globoff --max-time 600 --output download "$url"
    else
        wget --no-verbose --timeout 60 --tries 1 --output-document download "$url"
    fi
}

# A new machine's network may not be ready yet.
for pause in 1 2 4 8 16 32 none; do
    download && break
    [ $pause != none ] || { echo "converge could not be downloaded" >&2; exit 1; }
    sleep $pause
done
[ "$(sha256sum <download)" = "$sha256  -" ] ||
    { echo "the download does not have the checksum $sha256, and was not installed" >&2; exit 1; }
case $kind in
    tarball) tar -xzf download --strip-components 1 && mv bin/converge download ;;
    deb) dpkg-deb --extract download tree && mv tree/usr/bin/converge download ;;
esac || exit
install -D -m 755 download /usr/local/bin/converge
cd / || exit
