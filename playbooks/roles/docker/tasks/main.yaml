- name: See what the host has of Docker
  ansible.builtin.shell: |
    ! command -v dockerd >/dev/null || echo engine
    ! docker compose version >/dev/null 2>&1 || echo compose
    ! dockerd --help 2>&1 | grep -q -e --validate || echo validates
  register: docker_found
  changed_when: false
  check_mode: false

# Before the engine, whose package starts it.
- name: Configure the engine
  ansible.builtin.import_tasks: configure.yaml

- name: Install what is missing
  ansible.builtin.include_tasks: install.yaml
  when: docker_missing | length > 0

- name: Run the engine
  when: not docker_is_pending
  block:
    - name: Keep the engine running
      ansible.builtin.systemd_service:
        name: docker
        state: started
        enabled: true
      register: docker_service

    - name: Let accounts use Docker
      ansible.builtin.user:
        name: "{{ item }}"
        groups: [docker]
        append: true
      loop: "{{ docker_users }}"

# Roles that follow need the engine as it is configured now.
- name: Restart the engine if need be
  ansible.builtin.meta: flush_handlers

- name: Note whether a dry run can ask the engine
  ansible.builtin.set_fact:
    docker_is_usable: "{{ not docker_is_pending and not (ansible_check_mode and docker_service is changed) }}"
