- hosts: all
  gather_facts: false
  module_defaults:
    group/community.docker.docker:
      timeout: 5
  tasks:
    - name: Projects that are as they should be, or have drifted
      community.docker.docker_compose_v2:
        project_src: /srv/{{ item }}
      loop: [steady, removed, halted, edited]
      register: drifted
    - name: A pull that brings nothing new
      community.docker.docker_compose_v2: {project_src: /srv/steady, pull: always, wait: true}
      register: pulled
    - name: A new project from several files
      community.docker.docker_compose_v2:
        project_src: /srv/new $(one)
        project_name: fresh
        files: [compose.yaml, more.yaml]
        env_files: [other.env]
        profiles: [extra]
        services: [web, extra]
      when: not ansible_check_mode
      register: fresh
    - name: An inline project
      community.docker.docker_compose_v2:
        project_name: inline
        definition:
          services:
            web: {image: "localhost:5000/web:1", network_mode: none, environment: {WORD: "it's é"}}
        scale: {web: 2}
        state: stopped
      register: inline
    - name: Restart
      community.docker.docker_compose_v2: {project_src: /srv/steady, state: restarted}
      register: restarted
    - name: Stop
      community.docker.docker_compose_v2: {project_src: /srv/halted, state: stopped}
      register: stopped
    - name: Remove
      community.docker.docker_compose_v2: {project_src: /srv/gone, state: absent, remove_volumes: true, remove_orphans: true}
      register: gone
    - name: Bad projects
      community.docker.docker_compose_v2:
        project_src: /srv/{{ item }}
      loop: [broken, empty]
      ignore_errors: true
    - name: Results
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in drifted.results + [pulled, fresh, inline, restarted, stopped, gone] if result is not skipped %}
          {{ result.changed }} {{ result.keys() | select('in', ['actions', 'containers', 'images', 'stdout', 'stderr']) | sort }}
          {% if not ansible_check_mode %}
            {{ result.actions | sort(attribute='id,status') | to_json(sort_keys=true) }}
          {% endif %}
          {% for one in result.containers | sort(attribute='Name') %}
            {{ one.Name }} {{ one.State }} {{ one.Names }} {{ one.Networks }} {{ one.Publishers }} {{ one.Labels['com.docker.compose.service'] }}
          {% endfor %}
            {{ result.images | map(attribute='Repository') | list }}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
