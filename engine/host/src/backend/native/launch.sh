# shellcheck shell=sh
# Replaces this shell by converge-helper, or else says `declined` and goes on.
# Each account keeps its own copy in memory, so that a reboot clears it and no image holds it.

# MARKER MACHINE SHA256 SIZE
_cv_launch() {
    _cv_marker=$1 _cv_sha256=$3 _cv_start=$PWD
    _cv_name=/dev/shm/converge-helper-${3%????????????????????????????????????????????????}
    if _cv_find_copy || _cv_receive "$2" "$4"; then
        _cv_become_helper serve
        _cv_start_elsewhere
    fi 2>/dev/null
    cd "$_cv_start" 2>&- || cd 2>&- || cd /tmp || exit
    unset OLDPWD
    _cv_say declined
}

_cv_say() { printf '%s%s\n' "$_cv_marker" "$1"; }

# Enters a folder with a sound copy. From within, nobody can swap the folder for another.
_cv_find_copy() {
    for _cv_folder in "$_cv_name"-*; do
        _cv_is_own "$_cv_folder" && cd -P "$_cv_folder" && _cv_is_sound && return
    done
    return 1
}

# shellcheck disable=SC3067 # dash, ash and bash all have it.
_cv_is_own() { [ -O "$1" ] && [ ! -L "$1" ]; }

# Whether no other account can have written the copy in this folder, and it is whole.
_cv_is_sound() {
    _cv_is_own . && _cv_is_own converge-helper &&
        [ "$(exec stat -c %f . converge-helper)" = '41c0
81c0' ] && [ "$(exec sha256sum converge-helper)" = "$_cv_sha256  converge-helper" ]
}

# MACHINE SIZE: enters a new folder with the copy that the controller sends.
_cv_receive() {
    [ "$(exec uname -sm)" = "Linux $1" ] && command -v gzip >/dev/null || return
    _cv_make_folder "$_cv_name" && cd -P "$_cv_folder" || return
    for _cv_old in /dev/shm/converge-helper-*; do
        # A young one may be another run's, and on its way.
        [ "$_cv_old" = "$_cv_folder" ] || ! _cv_is_own "$_cv_old" ||
            find "$_cv_old" -prune -mmin +10 -exec rm -rf {} +
    done
    _cv_say send
    # After a failed write the rest would be read as source: leave instead.
    (umask 077 && head -c "$2" | gzip -d >converge-helper) || { rm -rf "$_cv_folder"; exit 1; }
    chmod 700 converge-helper && _cv_is_sound && return
    rm -rf "$_cv_folder"
    return 1
}

# NAME: makes a private folder whose path starts so, where no other account can move it.
_cv_make_folder() {
    # shellcheck disable=SC3065 # dash, ash and bash all have it.
    [ -k "${1%/*}" ] && _cv_folder=$(exec mktemp -d "$1-XXXXXXXX")
}

# WORD: returns only if the copy in this folder cannot run. BusyBox's `test -x` overlooks a noexec mount.
_cv_become_helper() {
    [ -x converge-helper ] && ./converge-helper </dev/null || return
    unset OLDPWD
    _cv_say starting
    exec ./converge-helper "$1" "$_cv_start"
}

# Containers run nothing from memory. A copy on the disk removes itself as it starts.
_cv_start_elsewhere() {
    _cv_last=''
    for _cv_place in /tmp /var/tmp; do
        _cv_make_folder "$_cv_place/converge" || continue
        cp converge-helper "$_cv_folder" || { rm -rf "$_cv_folder"; continue; }
        cd -P "$_cv_folder" || exit
        [ -z "$_cv_last" ] || rm -rf "$_cv_last"
        _cv_last=$_cv_folder
        _cv_become_helper serve-once
    done
    [ -z "$_cv_last" ] || rm -rf "$_cv_last"
}
