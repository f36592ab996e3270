- name: Point the repositories at {{ pve_target_suite }}
  ansible.builtin.replace:
    path: "{{ item[0] }}"
    regexp: "{{ item[1].regexp }}"
    replace: "{{ item[1]['replace'] }}"
  loop: "{{ apt_source_files | product(pve_source_rewrites + pve_extra_source_rewrites) | list }}"
  loop_control:
    label: "{{ item[0] }}: {{ item[1]['replace'] }}"
