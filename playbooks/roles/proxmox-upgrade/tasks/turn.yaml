# A node's whole turn in upgrade.yaml.
- name: Upgrade the node
  ansible.builtin.include_tasks: main.yaml
  when: pve_stage != 'done'

- name: Get NVIDIA's driver working on the new kernel
  ansible.builtin.include_role:
    name: nvidia-driver
  when:
    - pve_drained and pve_stage == 'done'
    - modules_waived | default([]) | select('match', 'nvidia') | list == []

- name: Return the node to service
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: return.yaml
  when: pve_drained
