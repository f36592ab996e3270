- name: Look for half-installed packages
  ansible.builtin.command: dpkg --audit
  register: pve_audit
  changed_when: false
  check_mode: false

- name: Confirm the new release
  ansible.builtin.assert:
    that:
      - pve_version.split('.')[0] == pve_target_major | string
      - pve_suite == pve_target_suite
      - pve_audit.stdout == ''
    success_msg: Proxmox VE {{ pve_version }} on {{ pve_suite }}
    fail_msg: >-
      The node has Proxmox VE {{ pve_version }} on {{ pve_suite }}, so its upgrade to {{ pve_target_major }} on
      {{ pve_target_suite }} is not whole. Check apt's sources, and finish it with `apt dist-upgrade`. {{ pve_audit.stdout }}
