# shellcheck shell=sh
# Functions that every session's shell gets once. `_cv_marker` is set anew by each request.
# All names start with _cv_, since POSIX has no local variables.

_cv_marker='' _cv_temporary=''

# A staged file never outlives the session that wrote it.
trap _cv_discard EXIT
trap 'exit 1' HUP PIPE TERM

_cv_mark() { printf '%s:%s\n' "$_cv_marker" "$1"; }

_cv_mark_both() { _cv_mark "$1"; _cv_mark "$1" >&2; }

# STATUS: ends a section of the second lane, and gives its stderr as another.
_cv_mark_aside() { printf '%s:%s\n%s%s:0\n' "$_cv_marker" "$1" "${_cv_error:+$_cv_error
}" "$_cv_marker"; }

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

# PATH: whether its links lead in a circle. On one such as `a -> a/b`, GNU's readlink never ends.
_cv_loops() {
    [ ! -e "$1" ] || return
    case $(LC_ALL=C exec stat -L "$1" 2>&1) in *'levels of symbolic links'* | *'link loop'*) ;; *) return 1 ;; esac
}

# FORMAT PATH...: for each link its place, its text and, with a format, where it leads and `stat` of that.
_cv_links() {
    _cv_format=$1 _cv_place=0
    shift
    for _cv_file do
        if [ -L "$_cv_file" ]; then
            printf '%s\0' $_cv_place
            readlink "$_cv_file"
            printf '\0'
            [ -z "$_cv_format" ] || _cv_loops "$_cv_file" || readlink -f "$_cv_file"
            printf '\0'
            [ -z "$_cv_format" ] || stat -L -c "$_cv_format" "$_cv_file" 2>/dev/null
            printf '\0'
        fi
        _cv_place=$((_cv_place + 1))
    done
}

# PATH: the letters of what this account may do with it.
_cv_access() {
    _cv_rest=''
    [ ! -r "$1" ] || _cv_rest=r
    [ ! -w "$1" ] || _cv_rest=${_cv_rest}w
    [ ! -x "$1" ] || _cv_rest=${_cv_rest}x
    printf %s "$_cv_rest"
}

# PROGRAM FILE...: checksums of those that are regular files; a device or pipe might never end.
_cv_digest() {
    _cv_program=$1
    shift
    # Rebuilding the arguments takes quadratic time, and is seldom needed.
    for _cv_rest do
        [ -f "$_cv_rest" ] && continue
        for _cv_file do
            shift
            [ ! -f "$_cv_file" ] || set -- "$@" "$_cv_file"
        done
        break
    done
    [ $# -eq 0 ] || LC_ALL=C "$_cv_program" "$@"
}

# NAME: the path of a program, also in the sbin folders that a user's PATH leaves out.
_cv_which() {
    _cv_rest=$2:/sbin:/usr/sbin:/usr/local/sbin:
    case $1 in */*) [ -f "$1" ] && [ -x "$1" ] && printf %s "$1"; return ;; esac
    while [ -n "$_cv_rest" ]; do
        _cv_file=${_cv_rest%%:*}/$1
        _cv_rest=${_cv_rest#*:}
        [ -f "$_cv_file" ] && [ -x "$_cv_file" ] && printf %s "$_cv_file" && return
    done
    return 1
}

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

# PATH OWNER GROUP MODE: sets those that are given and differ. Some file systems refuse the rest.
_cv_attributes() {
    [ -n "$2$3$4" ] || return 0
    _cv_now=$(stat -c ':%u:%U:/%g/%G/=%a=' "$1") || return
    case $_cv_now in *":$2:"*) ;; *) [ -z "$2" ] || { chown -h -- "$2" "$1" || return; _cv_now=${_cv_now%%=*}; } ;; esac
    case $_cv_now in *"/$3/"*) ;; *) [ -z "$3" ] || { chgrp -h -- "$3" "$1" || return; _cv_now=${_cv_now%%=*}; } ;; esac
    # Without five digits GNU chmod would leave a folder's set-group-id bit alone.
    case $_cv_now in *"=$4="*) ;; *) [ -z "$4" ] || chmod "00$4" "$1" ;; esac
}

# The same for something that was just made. Setting them outright saves a process.
_cv_dress() {
    {
        { [ -z "$2" ] || chown -h -- "$2" "$1"; } && { [ -z "$3" ] || chgrp -h -- "$3" "$1"; } &&
            { [ -z "$4" ] || chmod "00$4" "$1"; }
    } 2>/dev/null || _cv_attributes "$@"
}

# STAGED: makes a private file, and points a subshell's stdout there. With `set -C` that never goes
# through a planted link. A default ACL outranks the umask, so the mode is set too.
_cv_create() {
    set -C
    umask 077
    command exec >"$1" && { chmod 600 "$1" 2>/dev/null || :; }
}

# OLD NEW OWNER GROUP MODE: gives a staged file what it can of the attributes, ACL and labels of the one
# it replaces. BusyBox's cp cannot, and GNU's may drop set-id bits; then they are set one by one.
_cv_inherit() {
    cp --attributes-only --preserve=all --no-preserve=timestamps "$1" "$2" && [ $((0$5)) -le 511 ] && return
    _cv_attributes "$2" "$3" "$4" ''
    # Without its ACL, the mask would become the rights of the file's group.
    ! command -v setfacl >/dev/null || getfacl -- "$1" | setfacl --set-file=- -- "$2"
    chmod "$5" "$2"
} 2>/dev/null

# PATH STAGED: gives a new file the SELinux label that the policy has for its path.
_cv_label() {
    [ ! -e /sys/fs/selinux/enforce ] || chcon "$(matchpathcon -n -m file "$1")" "$2"
} 2>/dev/null

# FOLDER/ MACHINE-PROCESS: removes the staged files of this machine's dead shells, and any of a day's age.
_cv_sweep() {
    for _cv_file in "$1".converge-????????-*-????????.*; do
        [ -e "$_cv_file" ] || [ -L "$_cv_file" ] || continue
        _cv_rest=${_cv_file#"$1.converge-${2%-*}-"}
        if [ "$_cv_rest" != "$_cv_file" ] && [ ! -e "/proc/${_cv_rest%%-*}" ]; then
            rm -rf "$_cv_file"
        else
            find "$_cv_file" -prune -ctime +0 -exec rm -rf {} +
        fi
    done
} 2>/dev/null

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

# FROM TO: a rename that never moves into a folder, or through a link to one.
_cv_rename() {
    if [ -d "$2" ]; then LC_ALL=C mv -fT "$1" "$2"; else LC_ALL=C mv -f "$1" "$2"; fi
}

# Some file systems cannot sync, and others say only now that the content was not stored.
_cv_sync() {
    _cv_error=$(LC_ALL=C exec sync "$@" 2>&1)
    case $_cv_error in *'No space'* | *quota* | *Input/output*) printf '%s\n' "$_cv_error" >&2; return 1 ;; esac
}

# Each of these fails with 75 if PATH is no longer as a plan found it.
_cv_expect_nothing() { [ ! -e "$1" ] && [ ! -L "$1" ] || return 75; }

# PATH FORMAT ANSWER
_cv_expect_stat() { [ "$(exec stat -c "$2" "$1" 2>/dev/null)" = "$3" ] || return 75; }

_cv_expect_empty() { [ -z "$(exec ls -A "$1/" 2>&1)" ] || return 75; }

# PATH SHA256
_cv_expect_content() {
    [ -e "$1" ] || set -- /dev/null "$2"
    _cv_rest=$(exec sha256sum <"$1") || return
    [ "${_cv_rest%% *}" = "$2" ] || return 75
}

# STATUS PLACE: ends a batch of changes, and says at which.
_cv_fail() { echo "$2"; exit "$1"; }

# PATH COPY: where owner and mode cannot be set, a private copy of the content will do.
_cv_back_up() {
    ( _cv_create "$2" ) && { cp -p "$1" "$2" || cmp -s "$1" "$2" || ! rm -f "$2"; }
}

# STATUS BACKUP: removes the backup for a write that turned out stale.
_cv_withdraw() { [ "$1" -ne 75 ] || rm -f "$2"; return "$1"; }

# STAGED PATH: gives the old file a second name, where the file system allows that, for `_cv_recheck`.
_cv_hold() { ln "$2" "$1.old" 2>/dev/null; }

# STAGED PATH OLD_SHA256 NEW_SHA256: puts the old file back if it was written between the check and the rename.
_cv_recheck() {
    [ -e "$1.old" ] || return 0
    if _cv_expect_content "$1.old" "$3"; then
        rm -f "$1.old"
    elif _cv_expect_content "$2" "$4" && mv -f "$1.old" "$2"; then
        return 75
    else
        echo 'another program wrote to it just before and just after it was replaced' >&2
        _cv_set_aside "$1" "$2"
    fi
}

# STAGED PATH: fails, and leaves the old content under a name that is never swept.
_cv_set_aside() {
    _cv_file=$(mktemp "${1%/*}/${2##*/}.old-XXXXXX") && mv -f "$1.old" "$_cv_file" &&
        echo "its old content is in $_cv_file" >&2
    return 1
}

# STAGED PATH OWNER GROUP MODE: replaces a file. A bind mount can only be overwritten.
_cv_commit() {
    _cv_error=$(_cv_rename "$1" "$2" 2>&1) && _cv_temporary='' && return
    case $_cv_error in
        *busy*) _cv_overwrite "$@" ;;
        *) printf '%s\n' "$_cv_error" >&2; return 1 ;;
    esac
}

# STAGED PATH OWNER GROUP MODE: gives a file new content in place, or else its old content back.
_cv_overwrite() {
    [ -e "$2" ] || { _cv_pour "$@"; return; }
    rm -f "$1.old"
    ( _cv_create "$1.old" && cat "$2" ) && _cv_mode=$(stat -c %a "$2") || return
    # Those who may read the old content must not get to see the new.
    [ -z "$3$4$5" ] || chmod go= "$2" 2>/dev/null
    if _cv_fill "$1" "$2" && _cv_attributes "$2" "$3" "$4" "${5:-$_cv_mode}"; then
        _cv_discard
        return
    fi
    if cmp -s "$1.old" "$2" || _cv_fill "$1.old" "$2"; then
        _cv_attributes "$2" '' '' "$_cv_mode"
    else
        _cv_set_aside "$1" "$2"
    fi
    return 1
}

# FROM TO: cuts TO to length only afterwards, so a full disk cannot take the room of its old content.
_cv_fill() {
    cat "$1" 1<>"$2" && _cv_sync "$2" && _cv_size=$(stat -c %s "$1") &&
        dd if=/dev/null of="$2" bs=1 seek="$_cv_size" status=none
}

# STAGED PATH OWNER GROUP MODE: for a path with no content to lose, such as a setting of the kernel.
_cv_pour() {
    cat "$1" >"$2" && _cv_attributes "$2" "$3" "$4" "$5" && _cv_discard
}

_cv_discard() {
    [ -z "$_cv_temporary" ] || rm -f "$_cv_temporary" "$_cv_temporary.old"
    _cv_temporary=''
}
