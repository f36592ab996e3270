# Only reads. It fails unless the cluster can do without this node.
- name: Check the quorum, Ceph and DRBD
  ansible.builtin.script: "{{ item }}"
  loop: [check-quorum.sh, "{{ pve_check_ceph }}", check-drbd.sh]
  loop_control:
    label: "{{ item.split()[0] }}"
  changed_when: false
  check_mode: false

- name: Check that the cluster can spare this node
  ansible.builtin.script: check-spare.sh {{ pve_node | quote }} {{ pve_drained_file | quote }}
  changed_when: false
  check_mode: false

- name: Check that no guest would be shut down
  ansible.builtin.script: check-guests.sh {{ pve_node | quote }}
  changed_when: false
  check_mode: false
  when: not pve_stop_guests | bool
