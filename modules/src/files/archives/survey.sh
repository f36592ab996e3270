# shellcheck shell=sh
# Compares an archive with a folder. Prints four parts, with a NUL after each of the first three:
# the archive's kind, its members, how the folder differs, and the members' metadata in the folder.
archive=$1 folder=$2 wants_differences=$3 stat_format=$4 stripped=$5 tar_words=$6 zip_words=$7

# unzip needs to seek, and tar reads twice, so an archive on standard input is kept for a moment.
if [ "$archive" = - ]; then
    scratch=$(_cv_scratch) || exit
    trap 'rm -rf "$scratch"' EXIT
    archive=$scratch/archive
    cat >"$archive" || exit
fi
case $archive in /*) ;; *) archive=$PWD/$archive ;; esac
CDPATH='' cd -P -- "$folder" && [ -f "$archive" ] || exit

case $(od -An -tx1 -N4 "$archive") in
    ' 50 4b 0'*) kind=zip ;;
    ' 1f 8b'*) kind=gz option=-z ;;
    ' 42 5a 68'*) kind=bz2 option=-j ;;
    ' fd 37 7a 58') kind=xz option=-J ;;
    ' 28 b5 2f fd') kind=zstd option=--zstd ;;
    *) kind=tar option='' ;;
esac

if [ $kind = zip ]; then
    tool=unzip
    eval "set -- $zip_words"
    # Names that are not ASCII are printed as they are only in a locale that can show them.
    members=$(LC_ALL=C.UTF-8 unzip -qq -l "$archive" "$@") || exit
    members=$(printf '%s\n' "$members" | sed -n 's/^ *[0-9][0-9]*  *[0-9-]* [0-9:]*   //p')
else
    eval "set -- $option $tar_words"
    case $(tar --version 2>/dev/null) in *GNU*) tool=gnu ;; *) tool=busybox ;; esac
    if [ $tool = gnu ]; then
        members=$(tar -t -f "$archive" --quoting-style=literal --show-transformed-names "$@") || exit
    else
        members=$(tar -t -f "$archive" "$@") || exit
        [ "$stripped" = 0 ] || members=$(printf '%s\n' "$members" | cut -s -d/ -f"$((stripped + 1))"-)
    fi
fi
printf '%s\0%s\0' $kind "$members"

# The bytes of the members as they are in the folder, in the archive's order.
unpacked() {
    while IFS= read -r name; do
        if [ -L "./$name" ] || [ $# -ge 200 ]; then
            [ $# -eq 0 ] || cat "$@"
            set --
        fi
        if [ -L "./$name" ]; then
            [ $tool != unzip ] || readlink -n "./$name"
        elif [ -f "./$name" ]; then
            set -- "$@" "./$name"
        elif [ ! -e "./$name" ]; then
            echo missing
        fi
    done
    [ $# -eq 0 ] || cat "$@"
}

# The files whose mode is not the one in a zip that was made on Unix. BusyBox's unzip cannot tell.
other_modes() {
    modes=$(LC_ALL=C.UTF-8 unzip -Z -T "$archive" "$@" 2>/dev/null |
        sed -n 's|^\(-[-rwx]\{9\}\)  *[0-9.]* unx  *[0-9]* .. .... [0-9.]* |\1 ./|p')
    [ -n "$modes" ] || return 0
    now=$(printf '%s\n' "$modes" | cut -c 12- | tr '\n' '\0' | xargs -0 stat -c '%A %n' 2>/dev/null)
    printf '%s\n' "$modes" "$modes" "$now" | sort | uniq -u | sed -n 's|^.\{10\} \./\(.*\)|\1: Mode differs|p'
}

if [ "$wants_differences" = true ]; then
    case $tool in
        gnu) tar --diff -f "$archive" "$@" 2>&1 ;;
        unzip)
            other_modes "$@"
            packed=$(unzip -qq -p "$archive" "$@" | sha256sum)
            ;;
        busybox) packed=$(tar -x -O -f "$archive" "$@" | sha256sum) ;;
    esac
    [ $tool = gnu ] || [ "$packed" = "$(printf '%s\n' "$members" | unpacked | sha256sum)" ] ||
        echo 'Contents differ'
fi
printf '\0'

[ -z "$stat_format" ] || printf '%s\n' "$members" | while IFS= read -r name; do
    case /$name/ in */../*) ;; *) printf './%s\0./%s\0' "${name%%/*}" "${name%/}" ;; esac
done | xargs -0 -r stat -c "$stat_format" 2>/dev/null
exit 0
