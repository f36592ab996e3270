# shellcheck shell=sh
# For each run in the account's journals: its folder, what tells that from any other, the names of its copies, and its log.

# FOLDER
list() {
    read -r boot 2>/dev/null </proc/sys/kernel/random/boot_id
    for run in "$1"/*; do
        [ -f "$run/log" ] || continue
        printf '\nrun %s\nidentity %s/' "$run" "$boot"
        stat -c %d/%i "$run" || return
        printf copies
        for file in "$run"/[0-9]*; do printf ' %s' "${file##*/}"; done
        echo
        cat "$run/log" || return
    done
}

# FOLDER: only the logs, each behind its name, by a single program. One may be rotated out meanwhile.
logs() {
    for log in "$1"/*/log; do [ ! -f "$log" ] || set -- "$@" "$log"; done
    shift
    [ $# -eq 0 ] || tail -v -n +1 -- "$@" || :
}

# ACTION NAME: calls the function for the account's folders of this name.
places() {
    [ "$uid" != 0 ] || { "$1" "${CONVERGE_ROOT_STATE:-/var/lib/converge}/$2"; return; }
    "$1" "${XDG_STATE_HOME:-${HOME:-/nonexistent}/.local/state}/converge/$2" || return
    aside=/var/tmp/converge-$2-$uid
    # shellcheck disable=SC3067 # dash, ash and bash all have it.
    [ -L "$aside" ] || [ ! -O "$aside" ] || "$1" "$aside"
}

uid=$(id -u)
[ "${1:-}" = logs ] || { places list journal; exit; }
places logs journal
places logs applied
