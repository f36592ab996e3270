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

uid=$(id -u)
[ "$uid" != 0 ] || { list /var/lib/converge/journal; exit; }
list "${XDG_STATE_HOME:-${HOME:-/nonexistent}/.local/state}/converge/journal" || exit
aside=/var/tmp/converge-journal-$uid
# shellcheck disable=SC3067 # dash, ash and bash all have it.
[ -L "$aside" ] || [ ! -O "$aside" ] || list "$aside"
