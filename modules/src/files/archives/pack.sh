# shellcheck shell=sh
# Writes an archive into a private folder. The members' names come on standard input, one on each line.
output=$1 root=$2 kind=$3 compressor=$4
umask 077
case $output in /*) ;; *) output=$PWD/$output ;; esac
CDPATH='' cd -P -- "$root" || exit

# POSIX has no pipefail, so a failure of tar leaves a mark.
tar_of_members() {
    case $(tar --version 2>/dev/null) in
        *GNU*) set -- --verbatim-files-from --no-unquote -T - ;;
        *) set -- -- && while IFS= read -r name; do set -- "$@" "$name"; done ;;
    esac
    tar -c --no-recursion -f - "$@" || : >"$output.failed"
}

case $kind in
    zip) LC_ALL=C.UTF-8 zip -q -nw "$output.zip" -@ && mv "$output.zip" "$output" ;;
    tar) tar_of_members | "$compressor" >"$output" && [ ! -e "$output.failed" ] ;;
    file) IFS= read -r name && "$compressor" <"./$name" >"$output" ;;
esac
