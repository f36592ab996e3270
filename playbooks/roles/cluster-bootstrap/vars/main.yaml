cluster_first: "{{ cluster_servers[0] }}"
cluster_is_server: "{{ inventory_hostname in cluster_servers }}"
cluster_patience: "{{ cluster_check_timeout if ansible_check_mode else cluster_timeout }}"
cluster_retries: "{{ [cluster_patience | int // 2, 1] | max }}"

cluster_kubeconfigs:
  k3s: /etc/rancher/k3s/k3s.yaml
  microk8s: /var/snap/microk8s/current/credentials/client.config
cluster_config_path: "{{ cluster_kubeconfig or cluster_kubeconfigs[cluster_distribution] | default('') }}"

# sudo's PATH may lack the folders where the distributions put `kubectl`.
cluster_environment:
  PATH: "{{ ansible_facts.env.PATH }}:/usr/local/bin:/snap/bin"

cluster_state: /var/lib/cluster-bootstrap
cluster_architecture: "{{ {'x86_64': 'amd64', 'aarch64': 'arm64', 'armv7l': 'arm'}[ansible_facts.architecture] | default(ansible_facts.architecture) }}"
cluster_helm_folder: /opt/helm-{{ cluster_helm_version }}
cluster_charts: "{{ cluster_layers | selectattr('chart', 'defined') | map(attribute='chart') | list }}"

cluster_k3s_unit: "{{ 'k3s' if cluster_is_server else 'k3s-agent' }}"
cluster_k3s_token_file: /etc/rancher/k3s/join-token
cluster_k3s_joining: >-
  {{ {'server': cluster_k3s_url, 'token-file': cluster_k3s_token_file} if inventory_hostname != cluster_first
     else {'cluster-init': true} if cluster_servers | length > 1 else {} }}

# The kinds that are waited for unasked, each with its condition, or "" for its rollout.
cluster_awaited_kinds:
  CustomResourceDefinition: Established
  APIService: Available
  Job: Complete
  Deployment: ""
  StatefulSet: ""
  DaemonSet: ""

cluster_layer_keys: [name, namespace, chart, manifests, objects, kustomize, wait, webhooks]
cluster_chart_keys: [ref, repo, version, values, release, path]
cluster_wait_keys: [kind, api_version, namespace, name, labels, condition]
