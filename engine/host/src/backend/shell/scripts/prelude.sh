# shellcheck shell=sh
# What frames a shell's answers. `_cv_marker` is set anew by each request.
# All names start with _cv_, since POSIX has no local variables.

_cv_marker=''

trap 'exit 1' HUP PIPE TERM

_cv_mark() { printf '%s:%s\n' "$_cv_marker" "$1"; }

_cv_mark_both() { _cv_mark "$1"; _cv_mark "$1" >&2; }

_cv_quit() { _cv_mark "$1"; exit 1; }

# PROGRAM: whether it is a file that may run. `command -v` would also find the shell's own commands.
_cv_is_program() {
    case $1 in */*) [ -f "$1" ] && [ -x "$1" ]; return ;; esac
    _cv_rest=$PATH:
    while [ -n "$_cv_rest" ]; do
        _cv_file=${_cv_rest%%:*} _cv_rest=${_cv_rest#*:}
        ! _cv_is_program "${_cv_file:-.}/$1" || return 0
    done
    return 1
}

# PATH: one in a folder that may not be entered is not known to be absent.
_cv_is_absent() { [ ! -e "$1" ] && { [ ! -d "${1%/*}/" ] || [ -e "${1%/*}/." ]; }; }

# PROGRAM WORD...: runs the words, which start that program. Marks one that cannot start, to tell it
# from one that runs and exits with 127.
_cv_exec() {
    _cv_is_program "$1" || {
        _cv_mark program
        case $1 in */*) ! _cv_is_absent "$1" && echo "$1: Permission denied" >&2 && exit 126 ;; esac
        echo "$1: No such file or directory" >&2
        exit 127
    }
    shift
    trap '_cv_mark program' EXIT
    exec "$@"
}
