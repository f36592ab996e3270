# shellcheck shell=bash
# shellcheck disable=SC2154 # `name` and `folder` are set by `lab`
# Part of `lab`: hosts with a kernel and disks of their own. Each is a QEMU machine inside a container,
# whose place on the lab's network it takes.

readonly VM_RECIPE=$HERE/vm

# Prints the tag of an image that holds QEMU and, in /guest, an image such as `plain+lvm2` with a kernel.
vm_image() {
    local -a words
    IFS=+ read -ra words <<<"$1"
    local guest runner
    guest=$(image "${words[0]:-}+linux-image-cloud-amd64+udev+kmod+e2fsprogs")
    guest=$(extend vm-guest "$guest" "${words[@]:1}")
    runner=$(image plain+qemu-system-x86+e2fsprogs)
    build_once "converge-lab:vm-$(echo "$guest $runner" | digest)" embed_guest "$runner" "$guest"
}

# embed_guest TAG RUNNER GUEST
embed_guest() {
    local runner guest
    runner=$(docker create --workdir /guest "$2") && guest=$(docker create "$3") || return
    # shellcheck disable=SC2064 # the variables are gone by the time the trap runs
    trap "docker rm --force $runner $guest" EXIT
    docker export "$guest" | docker cp --archive - "$runner:/guest" || return
    docker commit "$runner" "$1"
}

# start_vm TAG HOST ADDRESS DOCKER-OPTION...
start_vm() {
    local tag=$1 host=$2 address=$3 container=converge-$name-$2 devices=(--device /dev/net/tun)
    [[ ! -c /dev/kvm ]] || devices+=(--device /dev/kvm)
    echo "$address" >"$folder/$host.vm"
    {
        docker create "${@:4}" "${devices[@]}" --cap-add NET_ADMIN --volume /disks \
            --env "LAB_ADDRESS=$address" --env "LAB_ACCEL=${LAB_ACCEL:-}" "$tag" /vm/run.sh &&
            docker cp "$VM_RECIPE" "$container:/vm" &&
            docker start "$container"
    } &>"$folder/$host.log" || die "could not start $host: $(<"$folder/$host.log")"
    await_vm "$host" || die "$host did not boot: $(docker logs --tail 20 "$container" 2>&1)"
}

await_vm() {
    local deadline=$((SECONDS + 900))
    until run_on_vm "$1" true </dev/null &>/dev/null; do
        ((SECONDS < deadline)) && is_running "converge-$name-$1" || return
        sleep 2
    done
    run_on_vm "$1" sh -c 'systemctl is-system-running --wait; udevadm settle' </dev/null &>/dev/null
}

run_on_vm() {
    local address command=("${@:2}") flags=()
    address=$(<"$folder/$1.vm")
    ((${#command[@]})) || command=(bash)
    [[ -t 0 && -t 1 ]] && flags+=(-t)
    ssh -F /dev/null -i "$folder/key" -o "UserKnownHostsFile=$folder/known_hosts" -o IdentitiesOnly=yes \
        -o BatchMode=yes -o ConnectTimeout=60 -o KexAlgorithms=curve25519-sha256 "${flags[@]}" \
        "root@$address" "cd / && exec ${command[*]@Q}"
}
