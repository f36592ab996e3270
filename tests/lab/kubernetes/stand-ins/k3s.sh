#!/bin/sh
# Stands in for k3s. Nodes ask to join through /srv/shared, which they all have, and note there each start.
set -eu
# shellcheck source=tests/lab/kubernetes/stand-ins/node.sh
. /srv/kubernetes/stand-ins/node.sh
tokens=/var/lib/rancher/k3s/server
setting() { sed -n "s/^$1: //p" /etc/rancher/k3s/config.yaml; }

if [ "$1" = --version ]; then
    printf '%s\n' 'k3s version @VERSION@ (0000000)' 'go version go1.24.6'
    exit
fi
[ ! -e /etc/k3s-is-broken ]
echo "$(hostname) begins" >>/srv/shared/starts
if [ -n "$(setting server)" ]; then
    echo "$1 $(setting server) $(cat "$(setting token-file)")" >"/srv/shared/$(hostname).join"
    timeout 60 sh -c "while [ -e /srv/shared/$(hostname).join ]; do sleep 0.2; done"
else
    mkdir -p "$tokens"
    for name in token agent-token; do
        [ -f "$tokens/$name" ] || echo "K10hunter2-$(openssl rand -hex 8)" >"$tokens/$name"
    done
    start_plane /etc/rancher/k3s/k3s.yaml
fi
echo "$(hostname) runs" >>/srv/shared/starts
systemd-notify --ready

url=https://$(hostname -i):6443
while sleep 0.2; do
    for request in /srv/shared/*.join; do
        if [ ! -f "$request" ] || [ ! -d "$tokens" ]; then continue; fi
        case $(cat "$request") in
        "agent $url $(cat "$tokens/agent-token")") ;;
        # Only a cluster with etcd takes another server.
        "server $url $(cat "$tokens/token")") [ "$(setting cluster-init)" = true ] || continue ;;
        *) continue ;;
        esac
        register "$(basename "$request" .join)"
        rm "$request"
    done
done
