# shellcheck shell=sh
# An account's journal: a folder for each run, with a `log` and the files that the run replaced.

_cv_journal_root() {
    _cv_root=${XDG_STATE_HOME:-${HOME:-/nonexistent}/.local/state}/converge/journal
    [ "$1" != 0 ] || _cv_root=/var/lib/converge/journal
}

# RUN MOST_RUNS MOST_KIB: makes the run's folder, and removes the oldest runs beyond either limit.
_cv_journal_open() {
    (umask 077 && mkdir -p "$_cv_root/$1") || return
    _cv_count=0 _cv_total=0
    du -sk "$_cv_root"/* | sort -r -k 2 | while read -r _cv_size _cv_run; do
        _cv_count=$((_cv_count + 1)) _cv_total=$((_cv_total + _cv_size))
        [ "$_cv_run" = "$_cv_root/$1" ] || { [ $_cv_count -le "$2" ] && [ $_cv_total -le "$3" ]; } || rm -rf "$_cv_run"
    done
}

# PATH COPY: the line that names a copy is written after it, so one that was cut short is never used.
_cv_journal_keep() {
    cp -a "$1" "$2" 2>/dev/null || rm -rf "$2"
}

# PATH COPY MOST_KIB: the same for a folder, if the run stays within the limit with it.
_cv_journal_keep_folder() {
    # shellcheck disable=SC2046 # Two numbers.
    set -- "$1" "$2" "$3" $(du -sk "${2%/*}" "$1" 2>/dev/null | cut -f 1 | grep '^[0-9]*$') "$3" "$3"
    [ $(($4 + $5)) -gt "$3" ] || _cv_journal_keep "$1" "$2"
}

# Each run's name, the names of its copies, and its log.
_cv_journal_list() {
    for _cv_run in "$_cv_root"/*; do
        [ -f "$_cv_run/log" ] || continue
        printf '\nrun %s\ncopies' "$_cv_run"
        for _cv_file in "$_cv_run"/[0-9]*; do printf ' %s' "${_cv_file##*/}"; done
        echo
        cat "$_cv_run/log" || return
    done
}
