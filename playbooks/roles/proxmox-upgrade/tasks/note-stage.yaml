- name: Note on the node that the next stage is {{ pve_next_stage }}
  ansible.builtin.copy:
    content: "{{ pve_next_stage }}\n"
    dest: "{{ pve_stage_file }}"
    mode: "0644"
  when: pve_next_stage not in ['not-started', 'done']

- name: Note on the node that no upgrade is under way
  ansible.builtin.file:
    path: "{{ pve_stage_file }}"
    state: absent
  when: pve_next_stage in ['not-started', 'done']

- name: Move on
  ansible.builtin.set_fact:
    pve_stage: "{{ pve_next_stage }}"
