# shellcheck shell=sh
# The supervisor of a detached job. It leads a session of its own, so it outlives the connection.

# STEM SECONDS COMMAND AFTERWARDS: STEM.status appears last, with a number or `timeout`.
_cv_supervise() {
    _cv_stem=$1
    # shellcheck disable=SC2317 # The command calls it.
    _cv_mark() { echo "$1" >"$_cv_stem.start"; }
    # A command that signals its whole group must not leave the job unfinished for ever.
    trap : HUP PIPE TERM
    (umask 077 && : >"$1.stdout" && : >"$1.stderr") || exit
    (trap '' HUP TERM; exec sleep "$2") &
    _cv_timer=$!
    (
        trap : HUP TERM
        eval "$3" </dev/null >>"$1.stdout" 2>>"$1.stderr"
        echo $? >"$1.exit"
        kill -9 "$_cv_timer"
    ) &
    while kill -0 "$_cv_timer"; do wait "$_cv_timer"; done
    _cv_status=timeout
    [ ! -s "$1.exit" ] || read -r _cv_status <"$1.exit"
    echo "$_cv_status" >"$1.new" && mv "$1.new" "$1.status"
    eval "$4" </dev/null
    [ "$_cv_status" != timeout ] || kill -9 -$$
}
