# shellcheck shell=sh
# What the stand-ins for k3s and MicroK8s share. The control plane is real, and its nodes are only objects.
PATH=/srv/programs:$PATH
plane=/var/lib/control-plane

# start_plane KUBECONFIG
start_plane() {
    rm -f "$plane/kubeconfig"
    # Or etcd would tell systemd that everything is ready.
    env -u NOTIFY_SOCKET /srv/kubernetes/control-plane.sh "$plane" 6443 &
    until [ -f "$plane/kubeconfig" ]; do kill -0 $! && sleep 0.2 || exit; done
    cp "$plane/kubeconfig" "$1"
    export KUBECONFIG="$1"
    register "$(hostname)"
}

register() {
    kubectl get node "$1" >/dev/null 2>&1 || kubectl create -f - <<END
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "$1"}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}}
END
}
