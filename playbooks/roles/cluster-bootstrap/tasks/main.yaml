- name: Check the settings
  ansible.builtin.import_tasks: checks.yaml

# Hosts whose items differ run an include one after another. So the first server comes first, and no two nodes restart at once.
- name: Set up the first server
  ansible.builtin.include_tasks: node.yaml
  when: cluster_distribution != 'none' and inventory_hostname == cluster_first

- name: Set up the other servers, one at a time
  ansible.builtin.include_tasks: node.yaml
  loop: "{{ cluster_servers[1:] | select('eq', inventory_hostname) | list }}"
  loop_control:
    loop_var: cluster_turn
  when: cluster_distribution != 'none'

- name: Set up the agents, one at a time
  ansible.builtin.include_tasks: node.yaml
  loop: "{{ cluster_agents | select('eq', inventory_hostname) | list }}"
  loop_control:
    loop_var: cluster_turn
  when: cluster_distribution != 'none'

- name: Fill the cluster
  ansible.builtin.include_tasks: contents.yaml
  when: inventory_hostname == cluster_first and cluster_is_up
