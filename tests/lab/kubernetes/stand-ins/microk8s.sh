#!/bin/sh
# Stands in for the microk8s command. It notes in /srv/shared/starts each start, and each add-on that it turns on.
set -eu
# shellcheck source=tests/lab/kubernetes/stand-ins/node.sh
. /srv/kubernetes/stand-ins/node.sh
own=/var/snap/microk8s/current
is_ready() { [ -e /run/microk8s/ready ]; }

case $* in
daemon)
    start_plane "$own/credentials/client.config"
    echo "runs with $(head -n 1 "$own/args/kubelet")" >>/srv/shared/starts
    touch /run/microk8s/ready
    wait
    ;;
start) systemctl is-active --quiet microk8s || systemd-run --collect --unit microk8s -p RuntimeDirectory=microk8s "$0" daemon ;;
stop) ! systemctl is-active --quiet microk8s || systemctl stop microk8s ;;
status) if is_ready; then echo 'microk8s is running'; else echo 'microk8s is not running. Use microk8s inspect for a deeper inspection.'; fi ;;
'status --wait-ready --timeout '*)
    for _ in $(seq "$4"); do is_ready || sleep 1; done
    exec "$0" status
    ;;
'status --addon '*) if is_ready && [ -e "$own/addons/$3" ]; then echo enabled; else echo disabled; fi ;;
'enable dns' | 'enable metallb:'*)
    is_ready
    touch "$own/addons/${2%%:*}"
    echo "enables $2" >>/srv/shared/starts
    # The real add-on gives the kubelet an argument too.
    [ "$2" != dns ] || echo --cluster-domain=cluster.local >>"$own/args/kubelet"
    ;;
*) echo "the stand-in does not know: $*" >&2 && exit 1 ;;
esac
