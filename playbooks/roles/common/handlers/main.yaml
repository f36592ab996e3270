- name: Restart chrony
  ansible.builtin.systemd_service:
    name: chrony
    state: restarted
    daemon_reload: true
  # A dry run has not really installed the unit.
  when: not (ansible_check_mode and common_chrony_package is changed)
