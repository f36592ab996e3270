- name: Pull and start the containers
  community.docker.docker_compose_v2:
    project_src: "{{ compose_folder }}"
    project_name: "{{ compose_app }}"
    files: [docker-compose.yml]
    pull: "{{ compose_pull_now }}"
    remove_orphans: true
    wait: "{{ not ansible_check_mode }}"
    wait_timeout: "{{ compose_start_timeout }}"
  register: compose_up

# A dry run asks too, unless it has left the containers as they should not be.
- name: Check the application's health
  when: not (ansible_check_mode and compose_up is changed)
  check_mode: false
  block:
    - name: Check the health from the host
      ansible.builtin.uri:
        url: "{{ compose_health_url }}"
        status_code: "{{ compose_health_status }}"
        use_proxy: false
        timeout: 10
      register: compose_health
      until: compose_health is succeeded
      retries: "{{ compose_health_retries }}"
      delay: "{{ compose_health_delay }}"
      when: compose_health_url | length > 0

    - name: Check the health from the controller
      ansible.builtin.uri:
        url: "{{ compose_public_health_url }}"
        status_code: "{{ compose_health_status }}"
        timeout: 10
      delegate_to: localhost
      become: false
      register: compose_health
      until: compose_health is succeeded
      retries: "{{ compose_health_retries }}"
      delay: "{{ compose_health_delay }}"
      when: compose_check_from_controller | bool
