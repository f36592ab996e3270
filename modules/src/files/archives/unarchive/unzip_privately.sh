# shellcheck shell=sh
# Unpacks a zip into the working folder without some bits of its files' modes. unzip heeds no umask,
# so it works in a private folder, from which tar takes the files to their places.
withheld=$1
shift
command -v tar >/dev/null || exec "$@"
dest=$PWD
stage=$(mktemp -d "$dest/.unpacking-XXXXXX" 2>/dev/null || _cv_scratch) || exit
trap 'chmod -R u+rwX "$stage"; rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM
mkdir "$stage/tree" && cd "$stage/tree" && "$@" || exit
find . -type f -exec chmod "$withheld" {} + || exit
# shellcheck disable=SC2016
find . -type d -exec sh -ec 'for name do
    [ -d "$0/$name" ] || mkdir -m "$(stat -c %a "$name")" "$0/$name"
done' "$dest" {} + || exit
# shellcheck disable=SC2016
find . ! -type d -exec sh -ec '{ tar -c -f - "$@" || : >../failed; } | tar -x -p -o -f - -C "$0"' "$dest" {} + &&
    [ ! -e ../failed ]
