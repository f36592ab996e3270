# shellcheck shell=sh
# An account's journal: a folder for each run, with a `log` and the files that the run replaced.

# PLACE UID: sets the journal's folder. In /var/tmp another account may have taken the name first.
_cv_journal_root() {
    case $1 in
        system) _cv_root=/var/lib/converge/journal ;;
        home) _cv_root=${XDG_STATE_HOME:-${HOME:-/nonexistent}/.local/state}/converge/journal ;;
        *)
            _cv_root=/var/tmp/converge-journal-$2
            # shellcheck disable=SC3067 # dash, ash and bash all have it.
            [ ! -L "$_cv_root" ] && { [ ! -e "$_cv_root" ] || [ -O "$_cv_root" ]; } && return
            echo "$_cv_root belongs to another account" >&2
            return 1
            ;;
    esac
}

# RUN MOST_RUNS MOST_KIB: makes the run's folder, and removes the oldest runs beyond either limit.
_cv_journal_open() {
    mkdir -p "$_cv_root/$1" || return
    _cv_count=0 _cv_total=0
    du -sk "$_cv_root"/* | sort -r -k 2 | while read -r _cv_size _cv_older; do
        _cv_count=$((_cv_count + 1)) _cv_total=$((_cv_total + _cv_size))
        [ "$_cv_older" = "$_cv_root/$1" ] || { [ $_cv_count -le "$2" ] && [ $_cv_total -le "$3" ]; } || rm -rf "$_cv_older"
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
    [ -L "$1" ] || _cv_journal_admits "$3" "$1" || return 0
    cp -a "$1" "$2" 2>/dev/null || rm -rf "$2"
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

# PATH AT OF: logs the file's checksum.
_cv_journal_digest() {
    [ -f "$1" ] && _cv_sum=$(sha256sum <"$1") || return 0
    printf '\n{"at":%s,"entry":"digest","of":%s,"sha256":"%s"}\n' "$2" "$3" "${_cv_sum%% *}" >>"$_cv_run/log"
} 2>/dev/null

# FOLDER OF: logs where the folder of a line's path really is, since links may change.
_cv_journal_place() {
    cd -P "$1" || return 0
    case $PWD in *'
'*) ;; *) printf '\nplace %s %s\n' "$2" "$PWD" >>"$_cv_run/log" ;; esac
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

# For each run: its folder, what tells that from any other, the names of its copies, and its log.
_cv_journal_list() {
    read -r _cv_boot 2>/dev/null </proc/sys/kernel/random/boot_id
    for _cv_run in "$_cv_root"/*; do
        [ -f "$_cv_run/log" ] || continue
        printf '\nrun %s\nidentity %s/' "$_cv_run" "$_cv_boot"
        stat -c %d/%i "$_cv_run" || return
        printf copies
        for _cv_file in "$_cv_run"/[0-9]*; do printf ' %s' "${_cv_file##*/}"; done
        echo
        cat "$_cv_run/log" || return
    done
}
