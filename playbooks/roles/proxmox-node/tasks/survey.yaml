- name: See whether an earlier run left the node drained
  ansible.builtin.stat:
    path: "{{ pve_state }}/before"
    get_checksum: false
  register: pve_before

- name: Note whether the node is drained
  ansible.builtin.set_fact:
    pve_drained: "{{ pve_before.stat.exists }}"
