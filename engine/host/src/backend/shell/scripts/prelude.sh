# shellcheck shell=sh
# What frames a shell's answers. `_cv_marker` is set anew by each request.
# All names start with _cv_, since POSIX has no local variables.

_cv_marker=''

trap 'exit 1' HUP PIPE TERM

_cv_mark() { printf '%s:%s\n' "$_cv_marker" "$1"; }

_cv_mark_both() { _cv_mark "$1"; _cv_mark "$1" >&2; }

_cv_quit() { _cv_mark "$1"; exit 1; }

# Marks a program that cannot start, to tell it from one that runs and exits with 127.
_cv_exec() {
    case $1 in */*) [ -f "$1" ] && [ -x "$1" ] ;; *) command -v -- "$1" >/dev/null ;; esac || {
        _cv_mark program
        case $1 in */*) [ -e "$1" ] && echo "$1: Permission denied" >&2 && exit 126 ;; esac
        echo "$1: No such file or directory" >&2
        exit 127
    }
    trap '_cv_mark program' EXIT
    exec "$@"
}
