# shellcheck shell=sh
# Functions that every script may call.

# DATABASE KEY: an account's line. Status 2 means that there is none, as with getent.
_cv_getent() {
    if command -v getent >/dev/null; then
        # Alpine's knows no options, and would look for an account named `--`.
        case $2 in -*) getent "$1" -- "$2" ;; *) getent "$1" "$2" ;; esac
        return
    fi
    while IFS= read -r _cv_line; do
        _cv_rest=${_cv_line#*:*:}
        case $2 in "${_cv_line%%:*}" | "${_cv_rest%%:*}") printf '%s\n' "$_cv_line"; return ;; esac
    done <"/etc/$1" || return
    return 2
}

# Makes a private folder and prints its path. On a hardened host /tmp may be read-only, and the
# home missing. With -x the folder must allow programs to run.
_cv_scratch() {
    for _cv_rest in "${TMPDIR:-/tmp}" /var/tmp "${HOME:-/tmp}" /dev/shm /run; do
        _cv_file=$(mktemp -d "$_cv_rest/converge-XXXXXXXX" 2>/dev/null) || continue
        if [ $# -eq 0 ] || _cv_may_run "$_cv_file/x" 2>/dev/null; then
            printf '%s\n' "$_cv_file"
            return
        fi
        rm -rf "$_cv_file"
    done
    echo "no temporary folder can be made${1:+ in which programs may run}; set TMPDIR in the task's environment" >&2
    return 1
}

# PATH: whether a program there would run. BusyBox's `test -x` overlooks a noexec mount.
_cv_may_run() { echo '#!/bin/sh' >"$1" && chmod 700 "$1" && "$1" && rm "$1"; }
