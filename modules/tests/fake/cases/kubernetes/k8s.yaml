lab:
  copy: [tests/lab/kubernetes/control-plane.sh]
  programs: [etcd, kube-apiserver, kube-controller-manager, kubectl]
  setup: |
    systemd-run --quiet sh /lab/control-plane.sh /srv/cluster 6443
    timeout 200 sh -c 'until install -D /srv/cluster/kubeconfig /root/.kube/config; do sleep 1; done'
    cat >/root/.kube/kuberc <<END
    apiVersion: kubectl.config.k8s.io/v1beta1
    kind: Preference
    defaults:
      - {command: get, options: [{name: output, default: wide}]}
      - {command: create, options: [{name: output, default: yaml}]}
      - {command: delete, options: [{name: interactive, default: "true"}]}
      - {command: apply, options: [{name: server-side, default: "true"}]}
    END
tasks:
  - k8s: {kind: ConfigMap, name: app, namespace: default, definition: {data: {port: "80"}}}
  - again
  - k8s: {kind: ConfigMap, name: app, namespace: default, definition: {data: {port: "443"}}}
  - k8s: {kind: ConfigMap, name: app, namespace: missing}
  - k8s: {kind: ConfigMap, name: app, namespace: default, state: absent}
  - k8s: {kind: ConfigMap, name: applied, namespace: default, apply: true}
--- # Recorded from the lab host, and never edited.
files: {}
commands:
- task: 1
  command: '[C] kubectl config view --minify ''--output=jsonpath={.clusters[0].cluster.server}'''
  probe: true
  stdout: https://127.0.0.1:6443
- task: 1
  command: '[C] kubectl get --raw=/api/v1 --output='
  probe: true
  stdout: |
    {"kind":"APIResourceList","groupVersion":"v1","resources":[{"name":"bindings","singularName":"binding","namespaced":true,"kind":"Binding","verbs":["create"]},{"name":"componentstatuses","singularName":"componentstatus","namespaced":false,"kind":"ComponentStatus","verbs":["get","list"],"shortNames":["cs"]},{"name":"configmaps","singularName":"configmap","namespaced":true,"kind":"ConfigMap","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["cm"],"storageVersionHash":"qFsyl6wFWjQ="},{"name":"endpoints","singularName":"endpoints","namespaced":true,"kind":"Endpoints","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["ep"],"storageVersionHash":"fWeeMqaN/OA="},{"name":"events","singularName":"event","namespaced":true,"kind":"Event","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["ev"],"storageVersionHash":"r2yiGXH7wu8="},{"name":"limitranges","singularName":"limitrange","namespaced":true,"kind":"LimitRange","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["limits"],"storageVersionHash":"EBKMFVe6cwo="},{"name":"namespaces","singularName":"namespace","namespaced":false,"kind":"Namespace","verbs":["create","delete","get","list","patch","update","watch"],"shortNames":["ns"],"storageVersionHash":"Q3oi5N2YM8M="},{"name":"namespaces/finalize","singularName":"","namespaced":false,"kind":"Namespace","verbs":["update"]},{"name":"namespaces/status","singularName":"","namespaced":false,"kind":"Namespace","verbs":["get","patch","update"]},{"name":"nodes","singularName":"node","namespaced":false,"kind":"Node","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["no"],"storageVersionHash":"XwShjMxG9Fs="},{"name":"nodes/proxy","singularName":"","namespaced":false,"kind":"NodeProxyOptions","verbs":["create","delete","get","patch","update"]},{"name":"nodes/status","singularName":"","namespaced":false,"kind":"Node","verbs":["get","patch","update"]},{"name":"persistentvolumeclaims","singularName":"persistentvolumeclaim","namespaced":true,"kind":"PersistentVolumeClaim","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["pvc"],"storageVersionHash":"QWTyNDq0dC4="},{"name":"persistentvolumeclaims/status","singularName":"","namespaced":true,"kind":"PersistentVolumeClaim","verbs":["get","patch","update"]},{"name":"persistentvolumes","singularName":"persistentvolume","namespaced":false,"kind":"PersistentVolume","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["pv"],"storageVersionHash":"HN/zwEC+JgM="},{"name":"persistentvolumes/status","singularName":"","namespaced":false,"kind":"PersistentVolume","verbs":["get","patch","update"]},{"name":"pods","singularName":"pod","namespaced":true,"kind":"Pod","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["po"],"categories":["all"],"storageVersionHash":"xPOwRZ+Yhw8="},{"name":"pods/attach","singularName":"","namespaced":true,"kind":"PodAttachOptions","verbs":["create","get"]},{"name":"pods/binding","singularName":"","namespaced":true,"kind":"Binding","verbs":["create"]},{"name":"pods/ephemeralcontainers","singularName":"","namespaced":true,"kind":"Pod","verbs":["get","patch","update"]},{"name":"pods/eviction","singularName":"","namespaced":true,"group":"policy","version":"v1","kind":"Eviction","verbs":["create"]},{"name":"pods/exec","singularName":"","namespaced":true,"kind":"PodExecOptions","verbs":["create","get"]},{"name":"pods/log","singularName":"","namespaced":true,"kind":"Pod","verbs":["get"]},{"name":"pods/portforward","singularName":"","namespaced":true,"kind":"PodPortForwardOptions","verbs":["create","get"]},{"name":"pods/proxy","singularName":"","namespaced":true,"kind":"PodProxyOptions","verbs":["create","delete","get","patch","update"]},{"name":"pods/resize","singularName":"","namespaced":true,"kind":"Pod","verbs":["get","patch","update"]},{"name":"pods/status","singularName":"","namespaced":true,"kind":"Pod","verbs":["get","patch","update"]},{"name":"podtemplates","singularName":"podtemplate","namespaced":true,"kind":"PodTemplate","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"storageVersionHash":"LIXB2x4IFpk="},{"name":"replicationcontrollers","singularName":"replicationcontroller","namespaced":true,"kind":"ReplicationController","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["rc"],"categories":["all"],"storageVersionHash":"Jond2If31h0="},{"name":"replicationcontrollers/scale","singularName":"","namespaced":true,"group":"autoscaling","version":"v1","kind":"Scale","verbs":["get","patch","update"]},{"name":"replicationcontrollers/status","singularName":"","namespaced":true,"kind":"ReplicationController","verbs":["get","patch","update"]},{"name":"resourcequotas","singularName":"resourcequota","namespaced":true,"kind":"ResourceQuota","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["quota"],"storageVersionHash":"8uhSgffRX6w="},{"name":"resourcequotas/status","singularName":"","namespaced":true,"kind":"ResourceQuota","verbs":["get","patch","update"]},{"name":"secrets","singularName":"secret","namespaced":true,"kind":"Secret","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"storageVersionHash":"S6u1pOWzb84="},{"name":"serviceaccounts","singularName":"serviceaccount","namespaced":true,"kind":"ServiceAccount","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["sa"],"storageVersionHash":"pbx9ZvyFpBE="},{"name":"serviceaccounts/token","singularName":"","namespaced":true,"group":"authentication.k8s.io","version":"v1","kind":"TokenRequest","verbs":["create"]},{"name":"services","singularName":"service","namespaced":true,"kind":"Service","verbs":["create","delete","deletecollection","get","list","patch","update","watch"],"shortNames":["svc"],"categories":["all"],"storageVersionHash":"0/CO1lhkEBI="},{"name":"services/proxy","singularName":"","namespaced":true,"kind":"ServiceProxyOptions","verbs":["create","delete","get","patch","update"]},{"name":"services/status","singularName":"","namespaced":true,"kind":"Service","verbs":["get","patch","update"]}]}
- task: 1
  command: '[C] kubectl create ''--raw=/api/v1/namespaces/default/configmaps?dryRun=All'' --filename=- --output='
  input: '{"data": {"port": "80"}, "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": "default"}}'
  probe: true
  stdout: |
    {"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"app","namespace":"default","uid":"292a9376-2476-4df5-a27a-a14b0443b73b","creationTimestamp":"2027-01-04T15:40:06Z","managedFields":[{"manager":"kubectl","operation":"Update","apiVersion":"v1","time":"2027-01-04T15:40:06Z","fieldsType":"FieldsV1","fieldsV1":{"f:data":{".":{},"f:port":{}}}}]},"data":{"port":"80"}}
- task: 1
  command: '[C] kubectl get --raw=/api/v1/namespaces/default/configmaps/app --output='
  probe: true
  status: 1
  stderr: |
    Error from server (NotFound): configmaps "app" not found
- task: 1
  command: kubectl create --raw=/api/v1/namespaces/default/configmaps --filename=- --output=
  input: '{"data": {"port": "80"}, "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": "default"}}'
  stdout: |
    {"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"app","namespace":"default","uid":"da3cf809-2d00-48ad-96da-a4be83bd2995","resourceVersion":"202","creationTimestamp":"2027-01-04T15:40:06Z","managedFields":[{"manager":"kubectl","operation":"Update","apiVersion":"v1","time":"2027-01-04T15:40:06Z","fieldsType":"FieldsV1","fieldsV1":{"f:data":{".":{},"f:port":{}}}}]},"data":{"port":"80"}}
- task: 2
  command: '[C] kubectl get --raw=/api/v1/namespaces/default/configmaps/app --output='
  probe: true
  stdout: |
    {"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"app","namespace":"default","uid":"da3cf809-2d00-48ad-96da-a4be83bd2995","resourceVersion":"202","creationTimestamp":"2027-01-04T15:40:06Z","managedFields":[{"manager":"kubectl","operation":"Update","apiVersion":"v1","time":"2027-01-04T15:40:06Z","fieldsType":"FieldsV1","fieldsV1":{"f:data":{".":{},"f:port":{}}}}]},"data":{"port":"80"}}
- task: 3
  command: '[C] kubectl patch --output=json --show-managed-fields --dry-run=server --namespace default --type strategic --patch-file=/dev/stdin -- configmaps.v1. app'
  input: '{"data": {"port": "443"}, "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": "default"}}'
  probe: true
  stdout: |
    {
        "apiVersion": "v1",
        "data": {
            "port": "443"
        },
        "kind": "ConfigMap",
        "metadata": {
            "creationTimestamp": "2027-01-04T15:40:06Z",
            "managedFields": [
                {
                    "apiVersion": "v1",
                    "fieldsType": "FieldsV1",
                    "fieldsV1": {
                        "f:data": {}
                    },
                    "manager": "kubectl",
                    "operation": "Update",
                    "time": "2027-01-04T15:40:06Z"
                },
                {
                    "apiVersion": "v1",
                    "fieldsType": "FieldsV1",
                    "fieldsV1": {
                        "f:data": {
                            "f:port": {}
                        }
                    },
                    "manager": "kubectl-patch",
                    "operation": "Update",
                    "time": "2027-01-04T15:40:07Z"
                }
            ],
            "name": "app",
            "namespace": "default",
            "resourceVersion": "202",
            "uid": "da3cf809-2d00-48ad-96da-a4be83bd2995"
        }
    }
- task: 3
  command: kubectl patch --output=json --show-managed-fields --dry-run=none --namespace default --type strategic --patch-file=/dev/stdin -- configmaps.v1. app
  input: '{"data": {"port": "443"}, "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": "default"}}'
  stdout: |
    {
        "apiVersion": "v1",
        "data": {
            "port": "443"
        },
        "kind": "ConfigMap",
        "metadata": {
            "creationTimestamp": "2027-01-04T15:40:06Z",
            "managedFields": [
                {
                    "apiVersion": "v1",
                    "fieldsType": "FieldsV1",
                    "fieldsV1": {
                        "f:data": {}
                    },
                    "manager": "kubectl",
                    "operation": "Update",
                    "time": "2027-01-04T15:40:06Z"
                },
                {
                    "apiVersion": "v1",
                    "fieldsType": "FieldsV1",
                    "fieldsV1": {
                        "f:data": {
                            "f:port": {}
                        }
                    },
                    "manager": "kubectl-patch",
                    "operation": "Update",
                    "time": "2027-01-04T15:40:07Z"
                }
            ],
            "name": "app",
            "namespace": "default",
            "resourceVersion": "203",
            "uid": "da3cf809-2d00-48ad-96da-a4be83bd2995"
        }
    }
- task: 4
  command: '[C] kubectl create ''--raw=/api/v1/namespaces/missing/configmaps?dryRun=All'' --filename=- --output='
  input: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": "missing"}}'
  probe: true
  status: 1
  stderr: |
    Error from server (NotFound): namespaces "missing" not found
- task: 4
  command: '[C] kubectl get --raw=/api/v1/namespaces/missing/configmaps/app --output='
  probe: true
  status: 1
  stderr: |
    Error from server (NotFound): configmaps "app" not found
- task: 4
  command: kubectl create --raw=/api/v1/namespaces/missing/configmaps --filename=- --output=
  input: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": "missing"}}'
  status: 1
  stderr: |
    Error from server (NotFound): namespaces "missing" not found
- task: 5
  command: '[C] kubectl delete ''--raw=/api/v1/namespaces/default/configmaps/app?dryRun=All'' --filename=- --output='
  input: '{"apiVersion": "v1", "kind": "DeleteOptions", "dryRun": ["All"]}'
  probe: true
  status: 1
  stderr: |
    error: --interactive can not be used with --raw
- task: 5
  command: '[C] kubectl delete ''--raw=/api/v1/namespaces/default/configmaps/app?dryRun=All'' --filename=- --output= --interactive=false'
  input: '{"apiVersion": "v1", "kind": "DeleteOptions", "dryRun": ["All"]}'
  probe: true
  stdout: |
    {"kind":"Status","apiVersion":"v1","metadata":{},"status":"Success","details":{"name":"app","kind":"configmaps","uid":"da3cf809-2d00-48ad-96da-a4be83bd2995"}}
- task: 5
  command: '[C] kubectl get --raw=/api/v1/namespaces/default/configmaps/app --output='
  probe: true
  stdout: |
    {"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"app","namespace":"default","uid":"da3cf809-2d00-48ad-96da-a4be83bd2995","resourceVersion":"203","creationTimestamp":"2027-01-04T15:40:06Z","managedFields":[{"manager":"kubectl","operation":"Update","apiVersion":"v1","time":"2027-01-04T15:40:06Z","fieldsType":"FieldsV1","fieldsV1":{"f:data":{}}},{"manager":"kubectl-patch","operation":"Update","apiVersion":"v1","time":"2027-01-04T15:40:07Z","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:port":{}}}}]},"data":{"port":"443"}}
- task: 5
  command: kubectl delete --raw=/api/v1/namespaces/default/configmaps/app --filename=- --output=
  input: '{"apiVersion": "v1", "kind": "DeleteOptions"}'
  status: 1
  stderr: |
    error: --interactive can not be used with --raw
- task: 5
  after: 1
  command: kubectl delete --raw=/api/v1/namespaces/default/configmaps/app --filename=- --output= --interactive=false
  input: '{"apiVersion": "v1", "kind": "DeleteOptions"}'
  stdout: |
    {"kind":"Status","apiVersion":"v1","metadata":{},"status":"Success","details":{"name":"app","kind":"configmaps","uid":"da3cf809-2d00-48ad-96da-a4be83bd2995"}}
- task: 6
  command: '[C] kubectl apply --output=json --show-managed-fields --dry-run=server --filename=- --validate=warn --server-side=false --force-conflicts=false'
  input: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "applied", "namespace": "default"}}'
  probe: true
  stdout: |
    {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {
            "annotations": {
                "kubectl.kubernetes.io/last-applied-configuration": "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"annotations\":{},\"name\":\"applied\",\"namespace\":\"default\"}}\n"
            },
            "creationTimestamp": "2027-01-04T15:40:11Z",
            "managedFields": [
                {
                    "apiVersion": "v1",
                    "fieldsType": "FieldsV1",
                    "fieldsV1": {
                        "f:metadata": {
                            "f:annotations": {
                                ".": {},
                                "f:kubectl.kubernetes.io/last-applied-configuration": {}
                            }
                        }
                    },
                    "manager": "kubectl-client-side-apply",
                    "operation": "Update",
                    "time": "2027-01-04T15:40:11Z"
                }
            ],
            "name": "applied",
            "namespace": "default",
            "uid": "23663c90-99ab-4b52-9ed6-20b652c25020"
        }
    }
- task: 6
  command: '[C] kubectl get --raw=/api/v1/namespaces/default/configmaps/applied --output='
  probe: true
  status: 1
  stderr: |
    Error from server (NotFound): configmaps "applied" not found
- task: 6
  command: kubectl apply --output=json --show-managed-fields --dry-run=none --filename=- --validate=warn --server-side=false --force-conflicts=false
  input: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "applied", "namespace": "default"}}'
  stdout: |
    {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {
            "annotations": {
                "kubectl.kubernetes.io/last-applied-configuration": "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"annotations\":{},\"name\":\"applied\",\"namespace\":\"default\"}}\n"
            },
            "creationTimestamp": "2027-01-04T15:40:11Z",
            "managedFields": [
                {
                    "apiVersion": "v1",
                    "fieldsType": "FieldsV1",
                    "fieldsV1": {
                        "f:metadata": {
                            "f:annotations": {
                                ".": {},
                                "f:kubectl.kubernetes.io/last-applied-configuration": {}
                            }
                        }
                    },
                    "manager": "kubectl-client-side-apply",
                    "operation": "Update",
                    "time": "2027-01-04T15:40:11Z"
                }
            ],
            "name": "applied",
            "namespace": "default",
            "resourceVersion": "205",
            "uid": "9f2a58fe-d679-4ff2-bab7-daa52ed36cb1"
        }
    }
