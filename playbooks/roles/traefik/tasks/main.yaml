- name: Make Traefik's folders
  ansible.builtin.file:
    path: "{{ traefik_folder }}/{{ item }}"
    state: directory
    mode: "0700"
  loop: [config, certificates]

- name: Write Traefik's settings
  ansible.builtin.template:
    src: traefik.yaml.j2
    dest: "{{ traefik_folder }}/config/traefik.yaml"
    mode: "0600"
  notify: Restart Traefik
  register: traefik_settings

- name: Write Traefik's routes
  ansible.builtin.template:
    src: routes.yaml.j2
    dest: "{{ traefik_folder }}/config/routes.yaml"
    mode: "0600"
  notify: Reload Traefik
  register: traefik_routes_file

- name: Write Traefik's docker-compose.yml
  ansible.builtin.template:
    src: docker-compose.yml.j2
    dest: "{{ traefik_folder }}/docker-compose.yml"
    mode: "0644"
  register: traefik_compose_file

- name: Keep Traefik running
  community.docker.docker_compose_v2:
    project_src: "{{ traefik_folder }}"
    project_name: traefik
  register: traefik_stack
  when: docker_is_usable | default(true) and not (ansible_check_mode and traefik_compose_file is changed)

- name: Let Traefik read its new configuration
  ansible.builtin.meta: flush_handlers

# Traefik runs on after a mistake in a route, and only drops that route.
- name: Check that Traefik serves every route
  ansible.builtin.uri:
    url: http://127.0.0.1:{{ traefik_api_port }}/api/http/routers?per_page=10000
    use_proxy: false
  register: traefik_routers
  until:
    - traefik_routers.status == 200
    - >-
      traefik_routes | map(attribute='name') | map('regex_replace', '$', '@file')
      | difference(traefik_routers.json | selectattr('status', '==', 'enabled') | map(attribute='name')) | length == 0
  retries: 10
  delay: 2
  check_mode: false
  when:
    - traefik_stack is not skipped
    - not (ansible_check_mode and [traefik_settings, traefik_routes_file, traefik_stack] | select('changed') | list)
