- hosts: all
  gather_facts: false
  tasks:
    - name: Pull
      community.docker.docker_image: {name: "localhost:5000/web:1", source: pull}
      register: pulled
    - name: Pull again
      community.docker.docker_image: {name: "localhost:5000/web", tag: "1", source: pull, force_source: true}
      register: again
    - name: Build
      community.docker.docker_image:
        name: built
        tag: "2"
        source: build
        force_source: true
        build: {path: /srv/my build, dockerfile: Other, args: {WORD: it's}, labels: {a: b}, network: none}
      register: built
    - name: Load
      community.docker.docker_image: {name: "saved:1", source: load, load_path: /srv/saved.tar}
      register: loaded
    - name: Tag and push
      community.docker.docker_image: {name: "base:1", source: local, repository: "localhost:5000/pushed", push: true}
      register: pushed
    - name: A tag that is taken
      community.docker.docker_image: {name: "base:1", source: local, repository: "taken:1"}
      register: taken
    - name: A tag that is taken by force
      community.docker.docker_image: {name: "base:1", source: local, repository: "taken:1", force_tag: true}
      register: forced
    - name: Archive
      community.docker.docker_image: {name: "base:1", source: local, archive_path: /srv/base.tar}
      register: archived
    - name: Remove
      community.docker.docker_image: {name: "doomed:1", state: absent}
      register: removed
    - name: An image that is not here
      community.docker.docker_image: {name: missing, source: local}
      ignore_errors: true
    - name: No source
      community.docker.docker_image: {name: "base:1"}
      ignore_errors: true
    - name: Results
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in [pulled, again, built, loaded, pushed, taken, forced, archived, removed] %}
          {{ result.changed }} {{ result.actions | map('regex_replace', '[0-9a-f]{64}', 'ID') | list }} {{ result.stdout is defined }}
            {{ result.image.RepoTags | default(result.image) }} {{ result.image.push_status is defined }}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
