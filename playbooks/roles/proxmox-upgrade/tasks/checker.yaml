# Only reads. Sets pve_checker_findings: a line "blocks: TEXT" or "note: TEXT" for each FAIL and WARN.
- name: Run {{ pve_checker }}
  ansible.builtin.command: "{{ pve_checker }} --full"
  register: pve_checker_run
  changed_when: false
  failed_when: false
  check_mode: false

- name: Judge what {{ pve_checker }} found
  ansible.builtin.set_fact:
    pve_checker_findings: "{{ lookup('ansible.builtin.template', 'checker.j2') | default('', true) | regex_findall('[^\\s].*') }}"
