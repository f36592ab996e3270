# shellcheck shell=sh
# NAME...: dpkg's records of these packages, and apt's marks on them. dpkg-query parses its whole database
# first, which takes several times as long as finding them there. It is needed for patterns, and while dpkg has
# updates that it has not merged. dpkg writes the fields in a fixed order, with `Provides` among the first 20.
is_plain() {
    case $* in *[!a-z0-9+.\ -]*) return 1 ;; esac
    set -- /var/lib/dpkg/updates/*
    [ -z "$DPKG_ADMINDIR$DPKG_ROOT" ] && [ -r /var/lib/dpkg/status ] && [ ! -e "$1" ]
}

# LINES NAME...: becomes the search for their records in $files.
search() {
    lines=$1
    shift
    for name do
        shift
        set -- "$@" -e "Package: $name"
    done
    # shellcheck disable=SC2086 # These paths have no spaces.
    exec grep -hxF -A "$lines" "$@" $files
}

files=/var/lib/apt/extended_states
[ -r $files ] || files=''
if is_plain "$@"; then
    files="/var/lib/dpkg/status $files"
    search 20 "$@"
fi
[ -z "$files" ] || (search 2 "$@")
# shellcheck disable=SC2016 # These are dpkg's variables.
exec dpkg-query -W -f 'Package: ${Package}\nStatus: ${Status}\nArchitecture: ${Architecture}\nVersion: ${Version}\nSection: ${Section}\nProvides: ${Provides}\n' -- "$@"
