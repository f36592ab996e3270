#!/bin/sh
# `lab-app` on a lab host with Docker: makes small web application images, since none can be downloaded.
set -eu

usage() {
    cat <<'END'
Usage:
  lab-app make NAME:TAG [TEXT [INSTRUCTION...]]     make a local image that serves TEXT on port 80
  lab-app publish NAME:TAG [TEXT [INSTRUCTION...]]  put such an image in the registry only
  lab-app registry                                  start the registry, as `publish` does

TEXT is NAME:TAG by default. An INSTRUCTION is a Dockerfile's line, such as 'ENV A=1' or 'CMD ["false"]'.
The registry is open at localhost:5000, and at localhost:5001 to lab-user and lab-admin with lab-password.
END
}

make_image() (
    name=$1 text=${2:-$1}
    shift $(($# < 2 ? $# : 2))
    for instruction; do
        set -- "$@" --change "$instruction"
        shift
    done
    root=$(mktemp -d)
    trap 'rm -rf "$root"' EXIT
    chmod 755 "$root"
    mkdir "$root/bin" "$root/www"
    mkdir -m 1777 "$root/tmp"
    cp /bin/busybox "$root/bin"
    chroot "$root" /bin/busybox --install -s /bin
    printf '%s\n' "$text" >"$root/www/index.html"
    # As a container's first process, httpd itself would not hear `docker stop`.
    printf '#!/bin/sh\ntrap "exit 0" TERM\nhttpd -f -h /www &\nwait $!\n' >"$root/bin/serve"
    chmod 755 "$root/bin/serve"
    tar -C "$root" -c . | docker import --change 'CMD ["serve"]' --change 'EXPOSE 80' "$@" - "$name" >/dev/null
)

start_registry() {
    systemctl start lab-registry@5000 lab-registry@5001
    for port in 5000 5001; do
        timeout 60 sh -c "until curl -so /dev/null http://localhost:$port/v2/; do sleep 0.1; done"
    done
}

# Goes by another name of the registry, so that an image which was pulled earlier keeps its tag.
publish() {
    name=127.0.0.1:5000/$1 text=${2:-$1}
    shift $(($# < 2 ? $# : 2))
    start_registry
    make_image "$name" "$text" "$@"
    docker push --quiet "$name" >/dev/null
    docker rmi "$name" >/dev/null
}

case $#:${1:-} in
1:registry) start_registry ;;
[01]:*) usage >&2; exit 2 ;;
*:make) shift; make_image "$@" ;;
*:publish) shift; publish "$@" ;;
*) usage >&2; exit 2 ;;
esac
