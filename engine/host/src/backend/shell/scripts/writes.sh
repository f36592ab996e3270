# shellcheck shell=sh disable=SC2154 # resolve.sh sets _cv_real.
# Functions for writes. `_cv_staged` has the staged paths, each quoted.

# PATH OWNER GROUP MODE: sets those that are given and differ. Some file systems refuse the rest.
_cv_attributes() {
    [ -n "$2$3$4" ] || return 0
    _cv_now=$(stat -c ':%u:%U:/%g/%G/=%a=' "$1") || return
    case $_cv_now in *":$2:"*) ;; *) [ -z "$2" ] || { chown -h -- "$2" "$1" || return; _cv_now=${_cv_now%%=*}; } ;; esac
    case $_cv_now in *"/$3/"*) ;; *) [ -z "$3" ] || { chgrp -h -- "$3" "$1" || return; _cv_now=${_cv_now%%=*}; } ;; esac
    # Without five digits GNU chmod would leave a folder's set-group-id bit alone.
    case $_cv_now in *"=$4="*) ;; *) [ -z "$4" ] || [ -L "$1" ] || chmod "0000$4" "$1" ;; esac
}

# OWNER GROUP: fails for a name that has no account, before anything is changed.
_cv_require_owners() { _cv_require_account passwd user "$1" && _cv_require_account group group "$2"; }

_cv_require_account() {
    case $3 in *[!0-9]*) _cv_getent "$1" "$3" >/dev/null || { echo "invalid $2: '$3'" >&2; return 1; } ;; esac
}

# PATH MODE: takes away what the mode does not grant, before a new owner or group would get it.
_cv_narrow() {
    [ ! -L "$1" ] && _cv_mode=$(stat -c %a "$1") || return 0
    [ $((0$_cv_mode & ~0$2)) -eq 0 ] || chmod "$(printf %05o $((0$_cv_mode & 0$2)))" "$1" || :
} 2>/dev/null

# STAGED: makes a private file, and points a subshell's stdout there. With `set -C` that never goes
# through a planted link. A default ACL outranks the umask, so the mode is set too.
_cv_create() {
    set -C
    umask 077
    command exec >"$1" && { chmod 600 "$1" 2>/dev/null || :; }
}

# OLD NEW OWNER GROUP MODE: gives a staged file what it can of the attributes, ACL and labels of the one
# it replaces. Only GNU's cp copies them all in a safe order, and even that may drop set-id bits.
_cv_inherit() {
    if ! { _cv_has_gnu_cp && cp --attributes-only --preserve=all --no-preserve=timestamps "$1" "$2" 2>/dev/null; }; then
        _cv_attributes "$2" '' "$4" '' 2>/dev/null
        _cv_attributes "$2" "$3" '' '' 2>/dev/null
        cp --attributes-only --preserve=xattr "$1" "$2" 2>/dev/null
        _cv_copy_extended "$1" "$2" || return
    fi
    _cv_attributes "$2" "$3" "$4" "$5" 2>/dev/null || chmod "$5" "$2" 2>/dev/null || :
}

_cv_has_gnu_cp() {
    : "${_cv_cp:=$(cp --version 2>/dev/null || echo other)}"
    case $_cv_cp in 'cp (GNU coreutils)'*) ;; *) return 1 ;; esac
}

# FROM TO: copies a file's extended attributes and ACL with the programs of `attr` or `acl`. Fails
# for those that can be seen and not copied. Without its ACL, the mask would become the group's rights.
_cv_copy_extended() {
    # The folder may have handed one down.
    setfattr -x system.posix_acl_access "$2" 2>/dev/null
    if getfattr -e hex / >/dev/null 2>&1; then
        _cv_list_extended "$1" | sort -r | while IFS='=' read -r _cv_name _cv_text; do
            setfattr -n "$_cv_name" -v "$_cv_text" "$2" 2>/dev/null || :
        done
    elif getfattr -d "$1" 2>/dev/null | grep -v '^#' | grep -q =; then
        echo "it has extended attributes, which this host's programs cannot keep; install \`attr\`" >&2
        return 1
    elif command -v setfacl >/dev/null; then
        getfacl -- "$1" 2>/dev/null | setfacl --set-file=- -- "$2" 2>/dev/null || :
    fi
}

# PATH: a line NAME=VALUE for each, but for the signatures of the old content.
_cv_list_extended() {
    getfattr -d -m - -e hex "$1" 2>/dev/null | grep -v -e '^#' -e '^$' -e '^security\.evm=' -e '^security\.ima='
}

# PATH STAGED: gives a new file the SELinux label that the policy has for its path.
_cv_label() {
    [ ! -e /sys/fs/selinux/enforce ] || chcon "$(matchpathcon -n -m file "$1")" "$2"
} 2>/dev/null

# STAGED: removes the staged files of this machine's dead processes beside it, and any of a day's age.
_cv_sweep() {
    _cv_name=${1##*/}
    _cv_machine=${_cv_name#.converge-}
    for _cv_file in "${1%"$_cv_name"}".converge-????????-*-????????.*; do
        # A request may stage hundreds of its own.
        case $_cv_file in "${1%-*}"-*) continue ;; esac
        [ -e "$_cv_file" ] || [ -L "$_cv_file" ] || continue
        _cv_rest=${_cv_file##*/.converge-"${_cv_machine%%-*}"-}
        if [ "$_cv_rest" != "$_cv_file" ] && [ ! -e "/proc/${_cv_rest%%-*}" ]; then
            rm -rf "$_cv_file"
        else
            find "$_cv_file" -prune -ctime +0 -exec rm -rf {} +
        fi
    done
} 2>/dev/null

# FROM TO: a rename that never moves into a folder, or through a link to one.
_cv_rename() {
    if [ -d "$2" ]; then LC_ALL=C mv -fT "$1" "$2"; else LC_ALL=C mv -f "$1" "$2"; fi && return
    # Early uutils take a link to a folder for a folder, and BusyBox stumbles over a link that loops.
    [ -L "$2" ] || { [ -d "$1" ] && [ ! -d "$2" ]; } || return
    mv -f "$2" "$1.old" 2>/dev/null || return
    mv -f "$1" "$2" || { mv -f "$1.old" "$2"; return 1; }
    rm -f "$1.old"
}

# LINK COPY: given a link, the `cp` of early uutils changes the mode of what that leads to.
_cv_copy_link() {
    _cv_text=$(readlink "$1" && echo .) && ln -sT -- "${_cv_text%??}" "$2" || return
    { chown -h "$(stat -c %u:%g "$1")" "$2"; touch -h -r "$1" "$2"; } 2>/dev/null || :
}

# PATH [-m MODE]: early uutils take away the set-group-id bit that a new folder inherits.
_cv_mkdir() {
    _cv_file=$1
    shift
    mkdir "$@" "$_cv_file" || { [ -d "$_cv_file" ]; return; }
    [ $# -gt 0 ] || [ ! -g "$_cv_file/.." ] || [ -g "$_cv_file" ] || chmod g+s "$_cv_file" 2>/dev/null || :
}

# STAGED PATH: `mv` refuses two names of one file, and then nothing is left to do.
_cv_place_link() {
    [ -L "$2" ] || [ ! -d "$2" ] || rmdir "$2" || return
    [ "$(stat -c %d:%i "$1")" = "$(stat -c %d:%i "$2" 2>/dev/null)" ] || _cv_rename "$1" "$2"
}

# Without -d, the `sync` of uutils waits for every file system. With it, the others leave out the mode and owner.
_cv_know_sync() {
    [ "${_cv_sync_flag+known}" ] || case $(exec sync --version 2>&1) in
        *uutils* | 'sync 0.'*) _cv_sync_flag=-d ;;
        *) _cv_sync_flag='' ;;
    esac
}

# FILE...: some file systems say only now that the content was not stored. Others cannot sync at
# all, and fail for the file's folder too.
_cv_sync() {
    _cv_know_sync
    _cv_error=$(exec sync ${_cv_sync_flag:+-d} "$@" 2>&1) && return
    sync ${_cv_sync_flag:+-d} "${1%/*}/." 2>/dev/null || return 0
    # A file's mode may keep even its owner from opening it.
    for _cv_file do [ -r "$_cv_file" ] || { sync -f "${_cv_file%/*}/."; return; }; done
    printf '%s\n' "$_cv_error" >&2
    return 1
}

# Each of these fails with 75 if PATH is no longer as a plan found it.
_cv_expect_nothing() { [ ! -e "$1" ] && [ ! -L "$1" ] || return 75; }

# PATH FORMAT ANSWER
_cv_expect_stat() { [ "$(exec stat -c "$2" "$1" 2>/dev/null)" = "$3" ] || return 75; }

_cv_expect_empty() { [ -z "$(exec ls -A "$1/" 2>&1)" ] || return 75; }

# PATH KIND: the kind is what `stat` gives as the mode's first digit of four.
_cv_expect_kind() {
    case $2 in
        a) [ -L "$1" ] ;;
        4) [ ! -L "$1" ] && [ -d "$1" ] ;;
        8) [ ! -L "$1" ] && [ -f "$1" ] ;;
        *) [ ! -L "$1" ] && [ ! -d "$1" ] && [ ! -f "$1" ] ;;
    esac || { [ ! -e "$1" ] && [ ! -L "$1" ]; } || return 75
}

# PATH SHA256
_cv_expect_content() {
    [ -f "$1" ] || set -- /dev/null "$2"
    _cv_rest=$(exec sha256sum <"$1") || return
    [ "${_cv_rest%% *}" = "$2" ] || return 75
}

# STATUS PLACE: ends a batch of changes, and says at which.
_cv_fail() { echo "$2"; exit "$1"; }

# PATH COPY: where owner and mode cannot be set, a private copy of the content will do.
_cv_back_up() {
    [ -f "$1" ] || { echo 'making the backup: not a regular file' >&2; return 1; }
    ( _cv_create "$2" ) || return
    ( cat "$1" >"$2" ) || { rm -f "$2"; return 1; }
    touch -r "$1" "$2" 2>/dev/null
    # shellcheck disable=SC2046 # Three numbers.
    set -- "$1" "$2" $(stat -L -c '%u %g %a' "$1")
    _cv_inherit "$1" "$2" "$3" "$4" "$(printf %o $((0$5 & 01777)))" 2>/dev/null
    # A copy that has come into other hands gets no set-id bits.
    [ "$(stat -c '%u %g' "$2")" != "$3 $4" ] || _cv_attributes "$2" '' '' "$5" 2>/dev/null || :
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
    _cv_error=$(_cv_rename "$1" "$2" 2>&1) && return
    _cv_is_mount_point "$2" || { printf '%s\n' "$_cv_error" >&2; return 1; }
    _cv_overwrite "$@"
}

# PATH: the kernel's table has octal escapes for spaces and the like.
_cv_is_mount_point() {
    _cv_resolve "$1" || return
    while read -r _ _ _ _ _cv_rest _; do
        case $_cv_rest in *\\*) _cv_rest=$(printf %b "$(printf %s "$_cv_rest" | sed 's/\\/\\0/g')") ;; esac
        [ "$_cv_rest" != "$_cv_real" ] || return 0
    done </proc/self/mountinfo
    return 1
}

# STAGED PATH OWNER GROUP MODE: gives a file new content in place, or else its old content back.
_cv_overwrite() {
    [ -e "$2" ] || { _cv_pour "$@"; return; }
    _cv_require_owners "$3" "$4" && _cv_resolve "$2" || return
    set -- "$1" "$_cv_real" "$3" "$4" "$5"
    rm -f "$1.old"
    ( _cv_create "$1.old" && cat "$2" ) && _cv_mode=$(stat -c %a "$2") || return
    # Those who may read the old content must not get to see the new.
    [ -z "$3$4$5" ] || chmod go= "$2" 2>/dev/null
    if _cv_fill "$1" "$2" && _cv_attributes "$2" "$3" "$4" "${5:-$_cv_mode}"; then
        rm -f "$1" "$1.old"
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
    _cv_require_owners "$3" "$4" && cat "$1" >"$2" && _cv_resolve "$2" &&
        _cv_attributes "$_cv_real" "$3" "$4" "$5" && rm -f "$1"
}

_cv_discard() {
    [ -z "${_cv_staged:-}" ] || eval "rm -f $_cv_staged"
    _cv_staged=''
}

# STATUS: ends a request's writes.
_cv_conclude() { [ "$1" -eq 0 ] || _cv_discard; return "$1"; }
