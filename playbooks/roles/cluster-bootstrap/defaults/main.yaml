# `k3s`, `microk8s`, or `none` for a cluster that is there already: then the role only fills it, from the first server.
cluster_distribution: k3s

# The nodes, by their names in the inventory. The first server starts the cluster and is where `kubectl` and `helm` run,
# so keep it first. MicroK8s takes one server and no agents.
cluster_servers: "{{ groups['cluster_servers'] | default([]) }}"
cluster_agents: "{{ groups['cluster_agents'] | default([]) }}"

# This host's name in the cluster.
cluster_node_name: "{{ cluster_k3s_config['node-name'] | default(ansible_facts.nodename | lower) }}"

# The kubeconfig on the first server. "" means that of the distribution, or with `none` that of the account.
cluster_kubeconfig: ""

# The seconds that each wait may take, and what a dry run allows for it.
cluster_timeout: 300
cluster_check_timeout: 10

# Files that the node reads when it starts. It restarts if one was written since the role last saw it start well.
# Each has `path`, and then `content`, or `src` in `cluster_files`, or one `line` that replaces a match of `regexp`.
# Whole files get `mode`, by default 0600, and are never shown in a diff. A file that leaves this list stays on the node.
#   - {path: /etc/rancher/k3s/registries.yaml, src: registries.yaml}
#   - {path: /var/snap/microk8s/current/args/kubelet, line: --max-pods=200, regexp: ^--max-pods=}
cluster_node_files: []

# k3s: the release, such as v1.33.4+k3s1. "" installs the newest of the channel, and then never upgrades.
cluster_k3s_version: ""
cluster_k3s_channel: stable

# k3s: its install script, and that script's checksum as `sha256:DIGITS`. "" checks none.
cluster_k3s_installer: https://get.k3s.io
cluster_k3s_installer_checksum: ""

# k3s: this node's config.yaml, such as {disable: [traefik]}. The role adds what joins the nodes together.
cluster_k3s_config: {}

# k3s: where the other nodes reach the first server.
cluster_k3s_url: https://{{ hostvars[cluster_servers[0]].ansible_host | default(cluster_servers[0]) }}:6443

# MicroK8s: the snap's channel. snapd must be installed.
cluster_microk8s_channel: 1.33/stable

# MicroK8s: add-ons as `microk8s enable` takes them, such as `metallb:192.0.2.10-192.0.2.20`. One that is on is left alone.
cluster_microk8s_addons: [dns]

# The `helm` on the first server. "" installs the next version under /opt, if a layer has a chart.
cluster_helm_program: ""
cluster_helm_version: v3.19.0

# Where that comes from, and its checksum, or the URL of that.
cluster_helm_url: https://get.helm.sh/helm-{{ cluster_helm_version }}-linux-{{ cluster_architecture }}.tar.gz
cluster_helm_checksum: sha256:{{ cluster_helm_url }}.sha256sum

# The folder on the controller with the manifests, kustomize folders and charts. For the last two, all of it is copied to a
# private folder on the first server for the length of the run, even a dry one.
cluster_files: "{{ playbook_dir }}/files/cluster"

# What comes first: manifests of CRDs, written as a layer's are.
cluster_crds: []

# Then namespaces: each a name, or {name: NAME, labels: {...}}.
cluster_namespaces: []

# Then secrets, with plain text from a vault or the environment. An empty value stops the run, since that is what a missing
# CI variable looks like. `type` is Opaque unless given.
#   - {name: database, namespace: web, data: {password: "{{ lookup('env', 'DATABASE_PASSWORD') }}"}}
cluster_secrets: []

# Then the layers, each ready before the next begins. A layer has a `name`, and any of these, which happen in this order:
#   namespace  for its chart and its waits, and for objects that name none. By default `default`
#   chart      {ref: CHART, repo: URL, version: VERSION, values: {...}, release: NAME}, with `ref` perhaps an oci:// URL, or
#              {path: FOLDER} for one in `cluster_files`. Helm waits for its objects and jobs. The release is named as the layer
#   manifests  files in `cluster_files`, templates if they end in .j2, or URLs
#   objects    definitions, in place
#   kustomize  a folder in `cluster_files`
#              The role then waits for the CRDs, API services, Deployments, StatefulSets, DaemonSets and Jobs of these three
#   wait       more to wait for, first to exist and then to be ready. Each has `kind`, and perhaps `api_version`, `namespace`,
#              `name`, `labels` (selectors) and `condition` (one that must be True)
#   webhooks   objects that the layer's admission webhooks must accept. They are sent as dry runs until they do
cluster_layers: []

# Objects are applied by the server under this name, which takes back any field that was changed by hand.
cluster_field_manager: cluster-bootstrap

# Last, the smoke test: waits as a layer's, and addresses that must answer the first server with status 200.
cluster_smoke_waits:
  - {kind: Node, condition: Ready}
cluster_smoke_urls: []
