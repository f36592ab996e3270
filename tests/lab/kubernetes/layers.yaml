# A cluster with every kind of layer. `files` is the folder beside this file, and `example` that of the example cluster.
cluster_files: "{{ files }}"
cluster_timeout: "{{ patience | default(60) }}"
cluster_check_timeout: 2
size: 1

cluster_crds: [crd.yaml]
cluster_namespaces: [web, {name: tools, labels: {guarded: "yes"}}]
cluster_secrets:
  - {name: database, namespace: web, data: {password: "{{ lookup('env', 'DATABASE_PASSWORD') }}", port: 5432}}
cluster_layers:
  - name: demo
    namespace: charted
    chart: {path: chart, values: {text: "size {{ size }}"}}
    wait:
      - {kind: ConfigMap, labels: [app.kubernetes.io/managed-by=Helm]}
  - name: tools
    namespace: tools
    webhooks:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: probe}}
  - name: built
    namespace: tools
    manifests: [widget.yaml.j2]
    kustomize: overlay
  - name: web
    namespace: web
    manifests: "{{ [example ~ '/web.yaml'] if example is defined else [] }}"
  - name: last
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: last}, data: {a: b}}
