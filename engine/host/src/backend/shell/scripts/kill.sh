# shellcheck shell=sh
# Ends the command that the shell with the process id $1 is running, and all that it has started.
# Daemons of earlier tasks share its process group, and are told apart by being older.

# A line for each process: its id, parent, group, and start in clock ticks.
_cv_processes() {
    for _cv_file in /proc/[0-9]*/stat; do
        read -r _cv_line <"$_cv_file" || continue
        # shellcheck disable=SC2086 # The fields after the name have no spaces.
        set -- ${_cv_line##*) }
        [ "$1" = Z ] || echo "${_cv_line%% *} $2 $3 ${20}"
    done 2>/dev/null
}

# SHELL: the shell's children, the later members of their group, and the descendants of all those.
_cv_victims() {
    _cv_found=' ' _cv_before='' _cv_group='' _cv_all=$(_cv_processes | sort -k4,4n -k1,1n)
    until [ "$_cv_found" = "$_cv_before" ]; do
        _cv_before=$_cv_found _cv_group=''
        while read -r _cv_id _cv_parent _cv_its_group _; do
            [ "$_cv_parent" != "$1" ] || _cv_group=$_cv_its_group
            case $_cv_found in
                *" $_cv_id "*) ;;
                *" $_cv_parent "*) _cv_found="$_cv_found$_cv_id " ;;
                *) [ "$_cv_its_group" != "$_cv_group" ] || _cv_found="$_cv_found$_cv_id " ;;
            esac
        done <<END
$_cv_all
END
    done
    echo "$_cv_found"
}

_cv_doomed=$(_cv_victims "$1")
# shellcheck disable=SC2086 # A list of numbers.
kill -TERM $_cv_doomed "$1" 2>/dev/null
for _ in 1 2 3 4 5 6 7 8 9 10; do
    _cv_left=''
    for _cv_id in $_cv_doomed; do
        [ ! -e "/proc/$_cv_id" ] || _cv_left="$_cv_left $_cv_id"
    done
    [ -n "$_cv_left" ] || exit 0
    sleep 0.2 2>/dev/null || sleep 1
done
# shellcheck disable=SC2086
kill -KILL $_cv_left 2>/dev/null
:
