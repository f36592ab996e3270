# shellcheck shell=sh
# Prints what a clone and its origin hold, one `KIND VALUE` a line. It changes nothing.
git=$1 folder=$2 repo=$3 remote=$4 version=$5 asks=$6 recursive=$7 archive=$8 format=$9 prefix=${10}
command -v "$git" >/dev/null || exit 127
export GIT_OPTIONAL_LOCKS=0

label() { while read -r line; do echo "$1 $line"; done; }

if [ -n "$folder" ] && { [ -e "$folder/.git" ] || { [ -f "$folder/HEAD" ] && [ -d "$folder/objects" ]; }; }; then
    cd "$folder" || exit 1
    own=$("$git" rev-parse --absolute-git-dir) || exit 1
    read -r pointer <"$own/HEAD"
    printf 'folder %s\nbranch %s\n' "$own" "$pointer"
    "$git" config "remote.$remote.url" | label url
    "$git" show-ref --head | label local
    [ ! -s "$own/FETCH_HEAD" ] || { read -r fetched _ <"$own/FETCH_HEAD"; echo "local $fetched FETCH_HEAD"; }
    case $version in *[!0-9a-f]*) ;; *) "$git" rev-parse -q --verify "$version^{commit}" | label commit ;; esac
    packed=$version
    if [ -e .git ]; then
        packed=HEAD
        changes=$("$git" status --porcelain --untracked-files=no) || exit 1
        [ -z "$changes" ] || echo dirty yes
        [ -z "$recursive" ] || [ ! -f .gitmodules ] || "$git" submodule status --recursive | label submodule
    else
        "$git" rev-parse -q --verify "$version^{commit}" | label bare
    fi
    [ ! -f "$archive" ] || ! "$git" archive --format "$format" --prefix "$prefix" "$packed" | cmp -s - "$archive" ||
        echo archive current
    [ -n "$asks" ] || exit 0
fi
"$git" ls-remote --symref -- "$repo" HEAD 'refs/heads/*' 'refs/tags/*' || exit 2
