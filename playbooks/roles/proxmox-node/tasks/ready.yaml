# Only reads. It fails unless the cluster can do without this node.
- name: Look for obstacles
  ansible.builtin.import_tasks: obstacles.yaml

- name: Check that the cluster can spare this node
  ansible.builtin.assert:
    that: pve_verdict.rc == 0
    fail_msg: "{{ pve_obstacles }}"
    quiet: true
