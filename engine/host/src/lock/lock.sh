# shellcheck shell=sh
# The lock is a flock on /run, which every account can open and which no two machines share.
# Nothing is written: who holds it stands in the arguments of the process that does.

# The controller may have named another folder.
[ -n "$_cv_place" ] || { _cv_place=/run; [ -d /run ] || _cv_place=/; }

# HOLDER: prints `held MACHINE` and stays while it hears from the controller, or `busy MACHINE`.
_cv_take() {
    command -v flock >/dev/null || { _cv_say missing; exit; }
    read -r _cv_machine </proc/sys/kernel/random/boot_id
    _cv_machine=$_cv_machine/$(stat -c %d/%i "$_cv_place")
    command exec 9<"$_cv_place" || { _cv_say missing; exit; }
    flock -n 9 || { _cv_say "busy $_cv_machine"; exit; }
    # sshd may need hours to notice a peer that is gone.
    _cv_limit='timeout 90'
    command -v timeout >/dev/null || _cv_limit=''
    _cv_say "held $_cv_machine"
    exec /bin/sh -c "while $_cv_limit /bin/sh -c 'read -r _' 9<&-; do :; done" converge-lock "$1"
}

# HOLDER: prints who holds the lock. If that is HOLDER, its connection was lost, and it is ended.
_cv_who() {
    _cv_holder=''
    # shellcheck disable=SC2013 # These paths have no spaces.
    for _cv_file in $(grep -ls converge-lock /proc/[0-9]*/cmdline); do
        # A container's processes show here too, and hold another lock.
        _cv_locked=${_cv_file%/*}/fd/9
        # shellcheck disable=SC3013 # dash, ash and bash all have it.
        [ ! -e "$_cv_locked" ] || [ "$_cv_locked" -ef "$_cv_place" ] || continue
        _cv_seen=$(tr '\0' '\n' <"$_cv_file" | sed -n '/^converge-lock$/{n;p;}')
        _cv_pid=${_cv_file#/proc/}
        [ "$_cv_seen" != "$1" ] || { kill -9 "${_cv_pid%/*}" && continue; }
        _cv_holder=${_cv_seen:-$_cv_holder}
        # Another account's files cannot be seen, so that one is only a guess.
        [ -z "$_cv_seen" ] || [ ! -e "$_cv_locked" ] || break
    done
    _cv_say "${_cv_holder:-$(_cv_local_holder)}"
    exit
}

# A local run holds the lock in its own process, which the kernel's table names.
_cv_local_holder() {
    _cv_inode=$(stat -c %i "$_cv_place")
    while read -r _ _cv_kind _ _ _cv_pid _cv_file _; do
        [ "$_cv_kind:${_cv_file##*:}" = "FLOCK:$_cv_inode" ] || continue
        _cv_has_open "$_cv_pid" || continue
        echo "$(stat -c %U "/proc/$_cv_pid")@$(uname -n) (process $_cv_pid, a local run)"
        return
    done </proc/locks
} 2>/dev/null

# PID: whether it has the locked folder open. Another account's files cannot be seen, so that is a guess.
_cv_has_open() {
    [ -r "/proc/$1/fd" ] || { [ -d "/proc/$1" ]; return; }
    for _cv_file in "/proc/$1"/fd/*; do
        # shellcheck disable=SC3013 # dash, ash and bash all have it.
        [ ! "$_cv_file" -ef "$_cv_place" ] || return 0
    done
    return 1
}

# Sets an answer apart from a login script's noise.
_cv_say() { printf '\nconverge-lock: %s\n' "$1"; }
