# shellcheck shell=sh disable=SC2154 # resolve.sh sets _cv_real.
# Functions for reads. Programs word their complaints in many ways, so causes are found by tests.

# PATH...: a word for each, which says why nothing is seen at its end, or `there`.
_cv_causes() { for _cv_file do _cv_why "$_cv_file"; echo "$_cv_cause"; done; }

# PATH: sets _cv_cause.
_cv_why() {
    _cv_path=$1 _cv_cause=there _cv_links=0
    [ ! -e "$1" ] || return 0
    _cv_cause=no-entry
    while [ -n "$_cv_path" ] && _cv_shorten && [ ! -e "$_cv_path" ]; do
        # It is a link that leads nowhere, and its text has the cause.
        [ $((_cv_links += 1)) -le 40 ] || { _cv_cause=loop; return; }
        _cv_text=$(readlink "$_cv_path" && echo .) || { _cv_cause=other; return; }
        case $_cv_text:$_cv_path in
            /*) _cv_path=${_cv_text%??} ;;
            "$_cv_text":*/*) _cv_path=${_cv_path%/*}/${_cv_text%??} ;;
            *) _cv_path=./${_cv_text%??} ;;
        esac
    done
    [ -z "$_cv_path" ] || _cv_why_not_in "$_cv_path" "$_cv_name"
}

# Cuts _cv_path back to the part that can be seen. _cv_name is the next part.
_cv_shorten() {
    _cv_name=''
    until [ -e "$_cv_path" ] || [ -L "$_cv_path" ]; do
        case $_cv_path in
            . | /) return 1 ;;
            */*) _cv_name=${_cv_path##*/} _cv_path=${_cv_path%/*}; _cv_path=${_cv_path:-/} ;;
            *) _cv_name=$_cv_path _cv_path=. ;;
        esac
    done
}

# FOLDER NAME: a name that is listed and yet cannot be seen, as on a dead mount, is not missing.
_cv_why_not_in() {
    if [ -e "$1" ] && [ ! -d "$1" ]; then
        _cv_cause=not-directory
    elif [ ! -e "$1/." ]; then
        _cv_cause=denied
    elif [ ${#2} -gt 255 ]; then
        _cv_cause=other
    else
        for _cv_rest in "$1/$2"*; do
            [ "$_cv_rest" != "$1/$2" ] || [ -e "$_cv_rest" ] || [ -L "$_cv_rest" ] || _cv_cause=other
        done
    fi
}

# Fails with 76 where the programs refuse or garble names that are not UTF-8, as early uutils do.
_cv_takes_any_name() {
    readlink -f "$(printf '/\351')" >/dev/null 2>&1 && return
    echo "the host's programs cannot work with a name that is not UTF-8" >&2
    return 76
}

# FORMAT PATH: for a link its text, where it leads, and `stat` of that.
_cv_link() {
    [ -L "$2" ] || return 0
    readlink "$2" || return 76
    printf '\0'
    if _cv_resolve "$2"; then [ -n "$_cv_gap" ] || printf '%s\n' "$_cv_real"; else [ $? -eq 1 ] || return 76; fi
    printf '\0'
    [ ! -e "$2" ] || LC_ALL=C TZ=UTC0 stat -L -c "$1" "$2"
    :
}

_cv_real_path() { _cv_resolve "$1" && printf '%s\n' "$_cv_real"; }

# PATH: a word like those of `_cv_causes`. With `garbled`, names that are not UTF-8 are misprinted.
_cv_listable() {
    _cv_why "${1:+$1/.}"
    [ "$_cv_cause" != there ] || _cv_takes_any_name 2>/dev/null || _cv_cause=garbled
    echo "$_cv_cause"
}

# FORMAT FOLDER DEPTH: `stat` of what is below a folder whose path starts with a dot.
_cv_list() { find "$2/" -mindepth 1 -maxdepth "$3" -exec stat -c "$1" {} +; }

# The same, also in linked folders. `find -L` leaves out links that loop, or in BusyBox goes round them.
_cv_list_following() {
    _cv_list "$1" "$2" 1 || _cv_status=1
    [ "$3" -gt 1 ] || return 0
    for _cv_file in "$2"/* "$2"/.[!.]* "$2"/..?*; do
        [ ! -d "$_cv_file" ] || _cv_leads_back "$_cv_file" || _cv_list_following "$1" "$_cv_file" $(($3 - 1))
    done
}

_cv_leads_back() {
    _cv_path=$1
    while [ "$_cv_path" != . ]; do
        _cv_path=${_cv_path%/*}
        # shellcheck disable=SC3013 # dash, ash and bash all have it.
        [ "$_cv_path" -ef "$1" ] && printf '%s: it leads back to a folder above it\n' "$1" >&2 && return
    done
    return 1
}

# PATH FILTER...: a pipe would never end, and some devices neither.
_cv_content() {
    _cv_file=$1
    shift
    [ -e "$_cv_file" ] || return
    [ -f "$_cv_file" ] || { echo 'not a regular file' >&2; return 1; }
    LC_ALL=C "$@" "$_cv_file"
}

# BYTES PATH...: a separator, and then for each path that is there four fields, which it ends: the
# path, a link's text, at most so much content, and 0 if that was read.
# shellcheck disable=SC2154 # Each request sets it.
_cv_matches() {
    _cv_most=$1
    shift
    echo "$_cv_marker"
    for _cv_path do
        [ -e "$_cv_path" ] || [ -L "$_cv_path" ] || continue
        printf '%s%s\n' "$_cv_path" "$_cv_marker"
        [ ! -L "$_cv_path" ] || readlink -- "$_cv_path"
        echo "$_cv_marker"
        [ "$_cv_most" -gt 0 ] && [ -f "$_cv_path" ] && head -c "$_cv_most" <"$_cv_path"
        printf '%s\n%s%s\n' "$_cv_marker" $? "$_cv_marker"
    done
} 2>/dev/null

# DATABASE: the lines of all accounts.
_cv_accounts() { if command -v getent >/dev/null; then getent "$1"; else cat "/etc/$1"; fi; }

# PATH: the letters of what this account may do with it.
_cv_access() {
    _cv_rest=''
    [ ! -r "$1" ] || _cv_rest=r
    [ ! -w "$1" ] || _cv_rest=${_cv_rest}w
    # BusyBox goes by the mode alone, which does not bind root in a folder.
    if [ -x "$1" ] || [ -e "${1:+$1/.}" ]; then _cv_rest=${_cv_rest}x; fi
    printf %s "$_cv_rest"
}

# PATH...: a word for each, which says whether it has a checksum that can be had.
_cv_regular() {
    for _cv_file do
        if [ ! -f "$_cv_file" ]; then echo none; elif [ -r "$_cv_file" ]; then echo there; else echo denied; fi
    done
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
    case $1 in */*) _cv_is_program "$1" && printf %s "$1"; return ;; esac
    while [ -n "$_cv_rest" ]; do
        _cv_path=${_cv_rest%%:*} _cv_rest=${_cv_rest#*:}
        _cv_file=${_cv_path%/}/$1
        [ -n "$_cv_path" ] && _cv_is_program "$_cv_file" && printf %s "$_cv_file" && return
    done
    return 1
}
