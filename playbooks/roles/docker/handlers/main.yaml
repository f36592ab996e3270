- name: Restart Docker
  ansible.builtin.systemd_service:
    name: docker
    state: restarted
  # An engine that this run installed has started with the new settings.
  when: "'engine' in docker_found.stdout_lines"
