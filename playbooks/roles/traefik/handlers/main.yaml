# A container that has just started has read the new files.
- name: Restart Traefik
  community.docker.docker_compose_v2:
    project_src: "{{ traefik_folder }}"
    project_name: traefik
    state: restarted
  when: traefik_stack is not changed and traefik_stack is not skipped

# Open connections survive this. After `docker kill`, Docker would not start the container at the next boot.
- name: Reload Traefik
  ansible.builtin.command:
    argv: [docker, compose, --project-name, traefik, exec, -T, traefik, kill, -HUP, "1"]
    chdir: "{{ traefik_folder }}"
  when: traefik_stack is not changed and traefik_settings is not changed and not ansible_check_mode

# Traefik takes up a new configuration at most every two seconds, and until then its API shows the old one.
- name: Give Traefik time to reload
  ansible.builtin.wait_for:
    timeout: 3
  listen: Reload Traefik
  when: traefik_stack is not changed and traefik_settings is not changed and not ansible_check_mode
