# An example cluster, for playbooks/cluster.yaml. Names under .example never resolve: replace them with your own.
cluster:
  children:
    cluster_servers:
      hosts:
        kube-1.example:
      vars:
        cluster_k3s_config:
          secrets-encryption: true
    cluster_agents:
      hosts:
        kube-2.example:
        kube-3.example:
  vars:
    ansible_user: root
    cluster_k3s_version: v1.33.4+k3s1
    cluster_namespaces: [web]
    cluster_secrets:
      - name: database
        namespace: web
        data:
          password: "{{ lookup('env', 'DATABASE_PASSWORD') }}"
    cluster_layers:
      - name: cert-manager
        namespace: cert-manager
        chart:
          repo: https://charts.jetstack.io
          ref: cert-manager
          version: v1.18.2
          values: {crds: {enabled: true}}
        webhooks:
          - {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: probe}, spec: {selfSigned: {}}}
      - name: web
        namespace: web
        manifests: [web.yaml]
