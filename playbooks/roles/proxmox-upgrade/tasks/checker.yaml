- name: Run {{ pve_checker }}
  ansible.builtin.command: "{{ pve_checker }} --full"
  register: pve_checker_run
  changed_when: false
  check_mode: false

# It exits with 0 whatever it finds, and colours its output even in a pipe.
- name: Judge what {{ pve_checker }} found
  ansible.builtin.assert:
    that:
      - pve_report is search('(?m)^FAILURES:[ ]+0 *$')
      - pve_blockers | length == 0
    success_msg: "{{ pve_warnings or 'No warnings.' }}"
    fail_msg: "{{ pve_blockers or pve_checker ~ ' did not report zero failures: ' ~ pve_report[-500:] }}"
  vars:
    pve_report: '{{ pve_checker_run.stdout | regex_replace("\x1b\[[0-9;]*m", "") }}'
    pve_findings: '{{ pve_report | regex_findall("(?m)^(?:FAIL|WARN):.*(?:\n[ \t]+.*)*") }}'
    pve_warnings: "{{ pve_findings | select('match', 'WARN') | list }}"
    pve_blockers: "{{ pve_findings | select('search', (['^FAIL'] + pve_blocking_warnings) | join('|')) | list }}"
