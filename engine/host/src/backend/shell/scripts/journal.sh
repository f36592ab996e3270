# shellcheck shell=sh disable=SC2154 # resolve.sh sets _cv_real.
# An account's journal: a folder for each run, with a `log` and the files that the run replaced.

_cv_root=$1 _cv_run=$1/$2

# Fails if another account has taken the name of the journal's folder first.
_cv_journal_check() {
    # shellcheck disable=SC3067 # dash, ash and bash all have it.
    [ ! -L "$_cv_root" ] && { [ ! -e "$_cv_root" ] || [ -O "$_cv_root" ]; } && return
    echo "$_cv_root: it belongs to another account" >&2
    return 1
}

# MOST_RUNS MOST_KIB: makes the run's folder, and removes the oldest runs beyond either limit.
_cv_journal_open() {
    mkdir -p "$_cv_run" || return
    _cv_count=0 _cv_total=0
    du -sk "$_cv_root"/* | sort -r -k 2 | while read -r _cv_size _cv_older; do
        _cv_count=$((_cv_count + 1)) _cv_total=$((_cv_total + _cv_size))
        [ "$_cv_older" = "$_cv_run" ] || { [ $_cv_count -le "$1" ] && [ $_cv_total -le "$2" ]; } || rm -rf "$_cv_older"
    done
}

# KIB [PATH]: whether the journal's disk has that much free, and the path does not lie in memory.
_cv_journal_admits() {
    # shellcheck disable=SC2046 # The words of one line for each.
    set -- "$1" $(stat -f -c '%a %S %t' "$_cv_run" "${2:-$_cv_run}" 2>/dev/null)
    [ $# -eq 7 ] && [ $(($2 * $3 / 1024)) -ge "$1" ] && ! _cv_is_memory "$7"
}

# TYPE: the numbers of tmpfs and ramfs.
_cv_is_memory() { [ "$1" = 1021994 ] || [ "$1" = 858458f6 ]; }

# PATH COPY KIB: the line that names a copy is written after it, so one that was cut short is never used.
_cv_journal_keep() {
    [ ! -L "$1" ] || { _cv_copy_link "$1" "$2" 2>/dev/null; return 0; }
    _cv_journal_admits "$3" "$1" || return 0
    { cp -a "$1" "$2" && _cv_journal_dress "$1" "$2"; } 2>/dev/null || rm -rf "$2"
}

# PATH COPY: only GNU's cp takes extended attributes and ACLs along.
_cv_journal_dress() {
    if _cv_has_gnu_cp; then
        :
    elif [ -d "$1" ]; then
        (CDPATH='' cd -P "$1" && getfattr -RPh -d -m - -e hex .) | (cd -P "$2" && setfattr -h --restore=-) || :
    else
        _cv_copy_extended "$1" "$2"
    fi
}

# PATH COPY RESERVE_KIB MOST_KIB: the same for a folder, if the run stays within the limit with it.
_cv_journal_keep_folder() {
    # shellcheck disable=SC2046 # Two numbers.
    set -- "$@" $(du -sk "$_cv_run" "$1" 2>/dev/null | cut -f 1 | grep '^[0-9]*$') "$4" "$4"
    [ $(($5 + $6)) -le "$4" ] || return 0
    for _cv_type in $(find "$1" ! -type l -exec stat -f -c %t {} + 2>/dev/null | sort -u); do
        ! _cv_is_memory "$_cv_type" || return 0
    done
    _cv_journal_keep "$1" "$2" $(($3 + $6))
}

# PATH BEFORE AFTER: logs the file's checksum.
_cv_journal_digest() {
    [ -f "$1" ] && _cv_sum=$(sha256sum <"$1") || return 0
    printf %s "$2${_cv_sum%% *}$3" >>"$_cv_run/log"
} 2>/dev/null

# FOLDER BEFORE: logs where the folder really is.
_cv_journal_place() {
    [ -d "$1" ] && _cv_resolve "$1" || return 0
    case $_cv_real in *'
'*) ;; *) printf '%s\n' "$2$_cv_real" >>"$_cv_run/log" ;; esac
} 2>/dev/null

# KIB: removes the run's copies if less than that is free. Fails if nothing was gained.
_cv_journal_release() {
    # shellcheck disable=SC2046 # Two numbers.
    set -- "$1" $(stat -f -c '%a %S' "$_cv_run") 0 0
    [ $(($2 * $3 / 1024)) -lt "$1" ] || return
    set -- "$_cv_run"/[0-9]*
    [ -e "$1" ] || [ -L "$1" ] || return
    rm -rf "$@"
}
