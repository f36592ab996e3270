#!/bin/sh
# control-plane.sh FOLDER PORT: runs etcd, kube-apiserver and the controller manager on loopback, until it is
# ended or one of them dies. There is no kubelet, so no pod ever runs. FOLDER/kubeconfig appears once the API is ready.
set -eu
mkdir -p "$1"
cd "$1"
folder=$PWD port=$2
umask 077

if [ ! -f tokens ]; then
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt 2>openssl.log
    printf '%s\n' "$(openssl rand -hex 16),admin,1,system:masters" "$(openssl rand -hex 16),nobody,2" >tokens
fi
cat >kubeconfig.new <<END
apiVersion: v1
kind: Config
clusters: [{name: test, cluster: {server: "https://127.0.0.1:$port", certificate-authority: $folder/server.crt}}]
users:
  - {name: admin, user: {token: "$(sed -n '1s/,.*//p' tokens)"}}
  - {name: nobody, user: {token: "$(sed -n '2s/,.*//p' tokens)"}}
contexts:
  - {name: admin, context: {cluster: test, user: admin}}
  - {name: nobody, context: {cluster: test, user: nobody}}
current-context: admin
END

started=
# shellcheck disable=SC2086 # A list of process numbers.
trap 'kill -KILL $started 2>/dev/null' EXIT
trap 'exit 0' TERM INT
start() {
    "$@" >"$1.log" 2>&1 &
    started="$started $!"
}
tick() {
    for process in $started; do kill -0 "$process"; done
    sleep 0.5
}

rm -f etcd:1 etcd:2 # The sockets of an earlier start.
start etcd --data-dir etcd --listen-client-urls unix://etcd:1 --advertise-client-urls unix://etcd:1 \
    --listen-peer-urls unix://etcd:2 --initial-advertise-peer-urls unix://etcd:2 --initial-cluster default=unix://etcd:2
start kube-apiserver --etcd-servers unix://etcd:1 --bind-address 127.0.0.1 --secure-port "$port" \
    --advertise-address 192.0.2.1 --endpoint-reconciler-type none --service-cluster-ip-range 198.51.100.0/24 \
    --tls-cert-file server.crt --tls-private-key-file server.key --token-auth-file tokens --authorization-mode RBAC \
    --service-account-issuer test --service-account-key-file server.crt --service-account-signing-key-file server.key
until kubectl --kubeconfig kubeconfig.new --cache-dir cache get --raw /readyz >/dev/null 2>&1; do tick; done
cp kubeconfig.new controllers.kubeconfig
start kube-controller-manager --kubeconfig controllers.kubeconfig --leader-elect=false --secure-port 0 \
    --controllers namespace,garbagecollector,serviceaccount,deployment,replicaset,daemonset,statefulset,job
mv kubeconfig.new kubeconfig
while :; do tick; done
