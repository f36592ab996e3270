# shellcheck shell=sh
# Takes back changes, each given as: ACTION PATH COPY UID GID MODE ACCESSED MODIFIED.

_cv_is_folder() { [ -d "$1" ] && [ ! -L "$1" ]; }

# COPY FOLDER. GNU cp would leave the set-group-id bit that new folders inherit.
_cv_fill_folder() { chmod g-s "$2" 2>/dev/null; cp -a "$1/." "$2/"; }

_cv_put_back() {
    if _cv_is_folder "$1" && _cv_is_folder "$2"; then
        _cv_fill_folder "$2" "$1"
        return
    fi
    ! _cv_is_folder "$1" || rmdir "$1" || return
    _cv_temporary=${1%/*}/.converge-undo-$$.tmp
    rm -rf "$_cv_temporary"
    if [ -f "$2" ] && [ ! -L "$2" ]; then
        # Some file systems fix owner and mode, and refuse to be told them.
        cp -a "$2" "$_cv_temporary" 2>/dev/null || cmp -s "$2" "$_cv_temporary" || cat "$2" >"$_cv_temporary" || return
        _cv_has_gnu_cp || _cv_copy_extended "$2" "$_cv_temporary" || return
        _cv_commit "$_cv_temporary" "$1" "$3" "$4" "$5"
    elif _cv_is_folder "$2"; then
        mkdir -m 700 "$_cv_temporary" && _cv_fill_folder "$2" "$_cv_temporary" && rm -f "$1" && _cv_rename "$_cv_temporary" "$1"
    elif [ -L "$2" ]; then
        _cv_copy_link "$2" "$_cv_temporary" && _cv_rename "$_cv_temporary" "$1"
    else
        cp -a "$2" "$_cv_temporary" && _cv_rename "$_cv_temporary" "$1"
    fi
}

# PATH UID GID MODE: only root can give a file away, so for others the path is printed instead.
_cv_dress_as_before() {
    _cv_attributes "$1" "$2" "$3" '' || { [ "$(id -u)" != 0 ] && printf '%s\0' "$1"; } || return
    [ -L "$1" ] || _cv_attributes "$1" '' '' "$4"
}

_cv_step() {
    case $1 in
        remove) if _cv_is_folder "$2"; then rmdir "$2"; else rm -f "$2"; fi ;;
        remove-copy) rm -rf "$2" ;;
        put-back) _cv_put_back "$2" "$3" "$4" "$5" "$6" && _cv_dress_as_before "$2" "$4" "$5" "$6" ;;
        attributes) _cv_dress_as_before "$2" "$4" "$5" "$6" ;;
        times) touch -c -a -d "@$7" "$2" && touch -c -m -d "@$8" "$2" ;;
    esac
}

_cv_temporary=''
while [ $# -gt 0 ]; do
    _cv_step "$1" "$2" "$3" "$4" "$5" "$6" "$7" "$8" || {
        echo "at $2" >&2
        [ -z "$_cv_temporary" ] || rm -rf "$_cv_temporary"
        exit 1
    }
    shift 8
done
