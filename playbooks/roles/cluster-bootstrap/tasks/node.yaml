- name: Make the role's folder
  ansible.builtin.file:
    path: "{{ cluster_state }}"
    state: directory
    mode: "0700"

# Its time is that of the last good start. Unlike a handler, it outlives a run that fails between a write and the restart.
- name: Begin the record of starts
  ansible.builtin.copy:
    content: ""
    dest: "{{ cluster_state }}/started"
    force: false
    mode: "0600"

- name: Install and start {{ cluster_distribution }}
  ansible.builtin.include_tasks: "{{ cluster_distribution }}.yaml"

- name: Wait for the node to be ready
  kubernetes.core.k8s_info:
    kubeconfig: "{{ cluster_config_path }}"
    kind: Node
    name: "{{ cluster_node_name }}"
    wait: true
    wait_condition: {type: Ready}
    wait_timeout: "{{ cluster_patience }}"
  environment: "{{ cluster_environment }}"
  delegate_to: "{{ cluster_first }}"
  register: cluster_node
  failed_when: cluster_node is failed or not cluster_node.resources
  # Without its own network plugin, k3s is ready only after the layer that brings one.
  when:
    - cluster_is_up and hostvars[cluster_first].cluster_is_up | default(true)
    - hostvars[cluster_first].cluster_k3s_config['flannel-backend'] | default('') != 'none'

- name: Record the start
  ansible.builtin.file:
    path: "{{ cluster_state }}/started"
    state: touch
    mode: "0600"
  when: cluster_must_restart or cluster_addons | default({}) is changed
