- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: Run commands
      community.docker.docker_container_exec: "{{ {'container': 'one'} | combine(item) }}"
      loop:
        - { command: "sh -c 'echo detached >>/marks'", detach: true }
        - { command: "sh -c 'echo a; echo; echo b >&2; exit 3'" }
        - { argv: [sh, -c, 'echo "$A" $PWD; id -u; cat'], env: { A: "b\nc" }, chdir: /bin, user: "7", stdin: hi, strip_empty_ends: false }
        - { command: wc -c, stdin: "{{ 'x' * 20 }}", stdin_add_newline: false }
        - { command: cat }
        - { command: missing }
        - { command: "true", env: { A: 1 } }
        - { command: "true", container: idle }
        - { command: "true", container: missing }
      register: done
      ignore_errors: true
    - name: Describe networks
      community.docker.docker_network_info: {name: "{{ item }}"}
      loop: [inner, inn]
      register: networks
    - name: Describe volumes
      community.docker.docker_volume_info: {name: "{{ item }}"}
      loop: [data, dat]
      register: volumes
    - name: Describe all images
      community.docker.docker_image_info:
      register: images
    - name: Describe some images
      community.docker.docker_image_info:
        name: [app, "app:1", docker.io/library/other, "{{ images.images[0].Id }}", no such name]
      register: named
    - name: Describe the engine
      community.docker.docker_host_info: "{{ item }}"
      loop:
        - { containers: true, images: true, networks: true, networks_filters: { label: [a=1] }, volumes: true, volumes_filters: { label: a }, disk_usage: true }
        - { containers: true, containers_all: true, images: true, images_filters: { dangling: true }, disk_usage: true, verbose_output: true }
        - { containers: true, containers_filters: { unknown: a } }
        - { docker_host: "unix:///srv/missing.sock" }
      register: engine
      ignore_errors: true
    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in done.results %}
          {{ result | dict2items | selectattr('key', 'in', ['changed', 'rc', 'stdout', 'stderr']) | items2dict | to_json(sort_keys=true) }} {{ result.exec_id | default('') | length }}
          {% endfor %}
          {% for result in networks.results %}
          {{ result.exists }} {{ result.network and [result.network.Labels, result.network.Containers.values() | map(attribute='Name')] }}
          {% endfor %}
          {% for result in volumes.results %}
          {{ result.exists }} {{ result.volume and [result.volume.Labels, result.volume.Mountpoint] }}
          {% endfor %}
          {{ images.images | map(attribute='RepoTags') }} {{ images.images[0] | list }} {{ named.images | length }}
          {{ engine.results | map(attribute='can_talk_to_docker') }}
          {% for result in engine.results[:2] %}
          {{ result.host_info.Containers }} {{ result.disk_usage | list }} {{ result.volumes | default('no volumes') }}
          {% for kind in ['containers', 'images', 'networks'] if kind in result %}
          {{ kind }} {{ result[kind] | map('list') }}
          {% endfor %}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
