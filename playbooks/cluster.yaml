# Installs a Kubernetes cluster and fills it. roles/cluster-bootstrap/defaults/main.yaml has every setting, and
# inventory/cluster.yaml is an example.
- name: Bootstrap the cluster
  hosts: cluster_servers:cluster_agents
  become: true
  # A node that does not come back must keep the next from restarting.
  any_errors_fatal: true
  roles:
    - role: cluster-bootstrap
