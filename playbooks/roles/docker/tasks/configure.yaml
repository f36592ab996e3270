- name: Read the engine's settings
  ansible.builtin.shell: "[ ! -e /etc/docker/daemon.json ] || cat /etc/docker/daemon.json"
  register: docker_daemon_file
  changed_when: false
  check_mode: false

- name: Change the engine's settings
  when: docker_new_settings != docker_old_settings
  vars:
    docker_old_settings: "{{ (docker_daemon_file.stdout | trim or '{}') | from_json }}"
    docker_new_settings: "{{ docker_old_settings | combine(docker_daemon_options, recursive=true) }}"
  block:
    - name: Make the engine's folder
      ansible.builtin.file:
        path: /etc/docker
        state: directory
        mode: "0755"

    - name: Write the engine's settings
      ansible.builtin.copy:
        content: "{{ docker_new_settings | to_nice_json }}\n"
        dest: /etc/docker/daemon.json
        mode: "0644"
        validate: "{{ 'dockerd --validate --config-file %s' if 'validates' in docker_found.stdout_lines else omit }}"
      notify: Restart Docker
