- name: Ask Proxmox's checker
  ansible.builtin.import_tasks: checker.yaml

- name: Check that {{ pve_checker }} has no objection
  ansible.builtin.assert:
    that: pve_checker_findings | select('match', 'blocks') | list == []
    success_msg: "{{ pve_checker_findings or 'No warnings.' }}"
    fail_msg: "{{ pve_checker_findings | select('match', 'blocks') | list }}"
