# shellcheck shell=bash
# Part of `lab`: builds the images. Each is tagged with a hash of its recipe, and built only once.

readonly RECIPE=$HERE/image
readonly ARCHIVE='deb http://deb.debian.org/debian bookworm main'

# Prints the tag for an image such as `plain` or `reference+cron+acl`, building it if need be.
image() {
    local -a words
    IFS=+ read -ra words <<<"$1"
    local kind=${words[0]:-} packages=("${words[@]:1}") parent
    if ((${#packages[@]})); then
        parent=$(image "$kind")
        extend "$kind" "$parent" "${packages[@]}"
        return
    fi
    if [[ $kind == uutils ]]; then
        parent=$(plain_image trixie)
        with_recipe trixie "$parent" uutils
        return
    fi
    parent=$(plain_image bookworm)
    case $kind in
    plain) echo "$parent" ;;
    reference) layer reference "$parent" ./install.sh python3 python3-apt ;;
    busybox) layer busybox "$parent" sh -c './install.sh busybox && ./busybox.sh' ;;
    cache) layer cache "$parent" ./install.sh apt-cacher-ng ;;
    *) die "there is no image '$kind'; use plain, reference, busybox or uutils" ;;
    esac
}

# extend NAME PARENT PACKAGE...: among the packages, `docker` and `vendors` stand for the recipes in those folders.
extend() {
    local tag=$2 package needed others=()
    for package in "${@:3}"; do
        if [[ $package == docker || $package == vendors ]]; then
            # In a layer of their own, since they take long and seldom change.
            if [[ -e $HERE/$package/packages ]]; then
                mapfile -t needed <"$HERE/$package/packages"
                tag=$(layer "$1-extra" "$tag" ./install.sh "${needed[@]}")
            fi
            tag=$(with_recipe "$1" "$tag" "$package")
        else
            others+=("$package")
        fi
    done
    if ((${#others[@]})); then layer "$1-extra" "$tag" ./install.sh "${others[@]}"; else echo "$tag"; fi
}

# with_recipe NAME PARENT FOLDER: the image that results from that folder's `install.sh`.
with_recipe() {
    local recipe
    recipe=$({ echo "$2" && find "$HERE/$3" -type f -print0 | sort -z | xargs -0 cat; } | digest)
    build_once "converge-lab:$1-$3-$recipe" commit_recipe "$2" "$3" ./install.sh
}

# plain_image RELEASE: only the tags of other releases than bookworm name theirs.
plain_image() {
    local tag
    tag=converge-lab:plain${1#bookworm}-$(cat "$RECIPE"/* | digest)
    build_once "$tag" build_plain "$1"
}

# layer NAME PARENT COMMAND...: the image that results from running the command in the parent.
layer() {
    local tag
    tag=converge-lab:$1-$(echo "${*:2}" | digest)
    build_once "$tag" commit_after "${@:2}"
}

digest() {
    sha256sum | cut -c 1-12
}

# build_once TAG BUILDER ARG...: unless the image exists, runs `BUILDER TAG ARG...`. Prints the tag.
# `set -e` does not reach the builder, which must check each of its steps.
build_once() {
    local tag=$1 log=$STATE/${1#*:}.log
    has_image "$tag" || (
        lock "${tag#*:}"
        has_image "$tag" && exit
        say "building the image $tag (once; this can take a few minutes)"
        trap 'tail -n 20 "$log" >&2; say "could not build $tag; the whole log is $log"' EXIT
        ("$2" "$tag" "${@:3}") >"$log" 2>&1 || exit
        trap - EXIT
        rm -f "$log"
    ) || exit
    echo "$tag"
}

has_image() {
    docker image inspect "$1" >/dev/null 2>&1
}

# build_plain TAG RELEASE
build_plain() {
    local root
    root=converge-lab:root${2#bookworm}-$(cat "$RECIPE"/{base-packages,dpkg.conf} | digest)
    has_image "$root" || bootstrap "$root" "$2" || pull_debian "$root" "$2"
    commit_after "$1" "$root" sh -c "sed -i s/bookworm/$2/ provision.sh && ./provision.sh"
}

# bootstrap TAG RELEASE: mmdebstrap needs no registry. For a user who is not root it needs user namespaces.
bootstrap() (
    work=$(mktemp -d) || exit
    trap 'rm -rf "$work"' EXIT
    chmod 755 "$work"
    cp "$RECIPE/dpkg.conf" "$work"
    PATH=$PATH:$work/usr/bin
    command -v mmdebstrap || (cd "$work" && unpack_mmdebstrap) || exit
    mmdebstrap --variant=minbase --format=tar --include="$(paste -sd, "$RECIPE/base-packages")" \
        --dpkgopt="$work/dpkg.conf" "$2" - "${ARCHIVE/bookworm/$2}" >"$work/root.tar" &&
        docker import "$work/root.tar" "$1"
)

# It is only scripts, so on Debian it can be had in the current folder without installing anything.
unpack_mmdebstrap() {
    local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o Acquire::Check-Valid-Until=false)
    echo "$ARCHIVE" >sources.list
    mkdir -p lists/partial && "${apt[@]}" update && "${apt[@]}" download mmdebstrap && dpkg-deb -x mmdebstrap_*.deb .
}

# pull_debian TAG RELEASE
pull_debian() {
    docker pull "debian:$2-slim" ||
        die "a Debian root is needed: install mmdebstrap and debian-archive-keyring, or let Docker pull debian:$2-slim"
    docker tag "debian:$2-slim" "$1"
}

# commit_after TAG PARENT COMMAND...
commit_after() {
    commit_recipe "$1" "$2" image "${@:3}"
}

# commit_recipe TAG PARENT FOLDER COMMAND...: the command runs in a copy of that folder of the lab.
commit_recipe() {
    local container place=usr/local/lib/lab
    [[ $3 == image ]] || place+=-$3
    container=$(docker create --network host --hostname lab --workdir "/$place" "$2" "${@:4}") || return
    # shellcheck disable=SC2064 # the variable is gone by the time the trap runs
    trap "docker rm --force $container" EXIT
    tar -C "$HERE/$3" --owner=0 --group=0 --mode=755 --transform "s|^\.|$place|" -c . |
        docker cp - "$container:/" || return
    docker start --attach "$container" || return
    # A host boots with GNU's programs: the `env` of uutils would stay as its first process.
    docker commit --change 'WORKDIR /' \
        --change 'CMD ["/usr/bin/env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "/usr/local/lib/lab/boot.sh"]' "$container" "$1"
}
