#!/bin/sh
# Stands in for snap, with MicroK8s as the only snap.
set -eu
own=/var/snap/microk8s/current
case $* in
version) printf '%s\n' 'snap 2.71' 'snapd 2.71' ;;
list*)
    echo 'Name Version Rev Tracking Publisher Notes'
    [ ! -f "$own/channel" ] || echo "microk8s v1.33.0 8205 $(cat "$own/channel") canonical** classic"
    ;;
'install --classic --channel '*' microk8s')
    mkdir -p "$own/args" "$own/credentials" "$own/addons" /snap/bin
    echo "$4" >"$own/channel"
    echo --max-pods=110 >"$own/args/kubelet"
    ln -s /srv/kubernetes/stand-ins/microk8s.sh /snap/bin/microk8s
    /snap/bin/microk8s start
    ;;
'alias microk8s.kubectl kubectl') ln -s /srv/programs/kubectl /snap/bin/kubectl ;;
*) echo "error: the stand-in does not know: $*" >&2 && exit 1 ;;
esac
