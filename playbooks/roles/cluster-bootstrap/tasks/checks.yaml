- name: Check the nodes
  ansible.builtin.assert:
    that:
      - cluster_distribution in ['k3s', 'microk8s', 'none']
      - cluster_servers | length > 0
      - (inventory_hostname in cluster_servers) != (inventory_hostname in cluster_agents)
      - cluster_distribution != 'microk8s' or (cluster_servers + cluster_agents) | length == 1
    fail_msg: >-
      cluster_distribution must be k3s, microk8s or none. Each host must be in one of the groups cluster_servers and
      cluster_agents, and there must be a server. MicroK8s takes only one node.
    quiet: true

# A misspelled key would otherwise be a layer, or a wait, that quietly does nothing.
- name: Check the layers
  ansible.builtin.assert:
    that: cluster_unknown_keys | length == 0 and cluster_layers | rejectattr('name', 'defined') | list | length == 0
    fail_msg: "{{ 'These keys mean nothing: ' ~ cluster_unknown_keys | join(', ') if cluster_unknown_keys else 'Each layer needs a name' }}"
    quiet: true
  vars:
    cluster_all_waits: "{{ cluster_layers | map(attribute='wait', default=[]) | flatten + cluster_smoke_waits }}"
    cluster_unknown_keys: >-
      {{ cluster_layers | map('list') | flatten | difference(cluster_layer_keys)
         + cluster_charts | map('list') | flatten | difference(cluster_chart_keys)
         + cluster_all_waits | map('list') | flatten | difference(cluster_wait_keys) }}
  when: inventory_hostname == cluster_first

- name: Check the secrets
  ansible.builtin.assert:
    that: not cluster_empty_secrets
    fail_msg: "These secrets are empty: {{ cluster_empty_secrets | trim }}"
    quiet: true
  vars:
    cluster_empty_secrets: >-
      {% for secret in cluster_secrets %}{% for key, value in (secret.data or {'data': ''}).items() if value in ['', none] %}
      {{ secret.name }}.{{ key }}{% endfor %}{% endfor %}
  when: inventory_hostname == cluster_first

# A dry run turns the first off where the cluster does not run yet, and the second on once it has seen a change.
- name: Start afresh
  ansible.builtin.set_fact:
    cluster_is_up: true
    cluster_is_pending: false
