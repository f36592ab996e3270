# Drains the node, reboots it, and returns it to service once it has recovered.
- name: Look for an unfinished upgrade
  ansible.builtin.stat:
    path: "{{ pve_state }}/upgrade-stage"
  register: pve_unfinished

- name: Refuse to reboot in the middle of an upgrade
  ansible.builtin.assert:
    that: not pve_unfinished.stat.exists
    fail_msg: This node's upgrade is unfinished. Run playbooks/proxmox/upgrade.yaml on it.
    quiet: true

- name: Drain and reboot the node
  ansible.builtin.include_tasks: reboot.yaml
  when: not ansible_check_mode

- name: Return the node to service
  ansible.builtin.include_tasks: return.yaml
  when: not ansible_check_mode and not pve_stay_drained | bool
