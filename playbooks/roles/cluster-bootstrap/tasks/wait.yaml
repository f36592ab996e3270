- name: "{{ cluster_layer.name }}: wait"
  kubernetes.core.k8s_info:
    kind: "{{ item.kind }}"
    api_version: "{{ item.api_version | default('v1') }}"
    namespace: "{{ item.namespace | default(cluster_layer.namespace) | default('default') }}"
    name: "{{ item.name | default(omit) }}"
    label_selectors: "{{ item.labels | default([]) }}"
    wait: true
    wait_condition: "{{ {'type': item.condition} if item.condition | default('') else omit }}"
    wait_timeout: "{{ cluster_patience }}"
  loop: "{{ cluster_waits }}"
  loop_control:
    label: "{{ item.kind }} {{ item.name | default(item.labels) | default('') }}"
  register: cluster_found
  # Ansible's module calls it a success when nothing has come to exist.
  failed_when: cluster_found is failed or not cluster_found.resources
