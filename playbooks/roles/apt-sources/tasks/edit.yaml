# Applies apt_edits: pairs of a path and an entry with `regexp` and `replace`.
- name: Edit apt's sources
  ansible.builtin.replace:
    path: "{{ item[0] }}"
    regexp: "{{ item[1].regexp }}"
    replace: "{{ item[1]['replace'] }}"
  loop: "{{ apt_edits }}"
  loop_control:
    label: "{{ item[0] }}: {{ item[1]['replace'] }}"
