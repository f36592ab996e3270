#!/bin/sh
# Runs one case in a scratch folder and prints its transcript: transcript.sh CASE.sh
# The test harness sets PATH, and serves the folder SERVED at the loopback address SERVER.
set -u
case_file=$(realpath "$1")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
export HOME="$scratch/home" LC_ALL=C.UTF-8 CONVERGE_STRICT=1
export ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=false ANSIBLE_GALAXY_SERVER="$SERVER"
mkdir "$HOME"

# put FILE [LINE...]: writes the lines, or standard input, to the file.
put() {
    file=$1
    shift
    mkdir -p "$(dirname "$file")"
    if [ $# -eq 0 ]; then cat; else printf '%s\n' "$@"; fi >"$file"
}

# try COMMAND...: shows the command, what it prints on standard output, and whether it failed.
try() {
    {
        printf '$ %s\n' "$*"
        "$@" || echo "(exit $?)"
    } | sed "s|$scratch|.|g; s|$SERVER|SERVER|g"
}

# quiet COMMAND...: leaves out what the command prints, where that is in converge's own words.
quiet() {
    "$@" >&2
}

# shellcheck source=/dev/null
. "$case_file"
