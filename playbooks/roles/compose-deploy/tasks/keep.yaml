# A tag may have moved by the time of a rollback, and an id does not.
- name: Ask which images the containers run
  ansible.builtin.shell: >-
    docker ps --all --quiet --filter label=com.docker.compose.project={{ compose_app | quote }}
    | xargs --no-run-if-empty docker inspect --format '{% raw %}{{.Config.Image}} {{.Image}}{% endraw %}'
  register: compose_images
  changed_when: false
  check_mode: false

- name: Keep the release's files
  ansible.builtin.copy:
    src: "{{ compose_folder }}/{{ item }}"
    dest: "{{ compose_last_good }}/{{ item }}"
    remote_src: true
    mode: preserve
  loop: "{{ compose_files }}"
  diff: false

- name: Keep the release's tag and images
  ansible.builtin.copy:
    content: "{{ {'format': 1, 'tag': compose_kept_tag, 'images': dict(compose_images.stdout_lines | map('split'))} | to_nice_json }}\n"
    dest: "{{ compose_last_good }}/release.json"
    mode: "0600"
