- name: Check the settings
  ansible.builtin.assert:
    that: compose_bad_names | length == 0 and compose_empty_secrets | length == 0
    fail_msg: >-
      {{ 'These are no names for variables: ' ~ compose_bad_names | join(', ') if compose_bad_names
         else 'These secrets are empty: ' ~ compose_empty_secrets | join(', ') }}
    quiet: true
  vars:
    compose_bad_names: "{{ compose_env | combine(compose_secrets) | list | reject('match', '[A-Za-z_][A-Za-z0-9_]*$') | list }}"
    compose_empty_secrets: "{{ compose_secrets | dict2items | selectattr('value', 'in', ['', none]) | map(attribute='key') | list }}"

- name: Prepare the application's folder
  ansible.builtin.import_tasks: folder.yaml

- name: Log in to the registry
  community.docker.docker_login:
    registry_url: "{{ compose_registry or omit }}"
    username: "{{ compose_registry_username }}"
    password: "{{ compose_registry_password }}"
  no_log: true
  when: compose_registry_username | length > 0 and docker_is_usable | default(true)

- name: Release
  block:
    - name: Write docker-compose.yml
      ansible.builtin.template:
        src: "{{ compose_template }}"
        dest: "{{ compose_folder }}/docker-compose.yml"
        mode: "0640"
      register: compose_file

    - name: Write .env
      ansible.builtin.template:
        src: env.j2
        dest: "{{ compose_folder }}/.env"
        mode: "0600"
      no_log: true
      diff: false
      register: compose_env_file

    # In a dry run Compose would judge the old files.
    - name: Start the release and check it
      ansible.builtin.include_tasks: start.yaml
      vars:
        compose_pull_now: "{{ 'missing' if ansible_check_mode else compose_pull }}"
      when:
        - docker_is_usable | default(true)
        - not (ansible_check_mode and (compose_file is changed or compose_env_file is changed))

  rescue:
    - name: Keep the reason
      ansible.builtin.set_fact:
        compose_failure: "{{ ansible_failed_task.name }}: {{ ansible_failed_result.msg | default('see above') }}"

    - name: Bring back the last good release
      ansible.builtin.include_tasks: roll-back.yaml
      when: compose_good_release | length > 0 and not ansible_check_mode

    - name: Fail the run
      ansible.builtin.fail:
        msg: >-
          {{ compose_app }} is not healthy. {{ compose_failure }}
          {{ '' if ansible_check_mode else 'The last good release is running again.' if compose_good_release
             else 'There is no good release to go back to: see `docker compose logs` in ' ~ compose_folder }}

- name: Keep the release, as the one to go back to
  ansible.builtin.include_tasks: keep.yaml
  vars:
    compose_kept_tag: "{{ compose_tag }}"
  # A dry run has not really started a new one.
  when: not (ansible_check_mode and (compose_up is undefined or compose_up is changed))
