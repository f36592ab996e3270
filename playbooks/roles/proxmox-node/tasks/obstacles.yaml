# Only reads. Sets pve_obstacles: a line "blocks: WHY" for each reason that the cluster cannot do without this node.
- name: Check the quorum, Ceph, LINSTOR, DRBD, HA and the guests
  ansible.builtin.script: "{{ pve_guard }} quorum ceph drbd spare guests"
  register: pve_verdict
  changed_when: false
  failed_when: pve_verdict.rc != 0 and 'blocks:' not in pve_verdict.stdout
  check_mode: false

- name: Note what keeps the node from going down
  ansible.builtin.set_fact:
    pve_obstacles: "{{ pve_verdict.stdout_lines | select('match', 'blocks: ') | unique | list }}"
