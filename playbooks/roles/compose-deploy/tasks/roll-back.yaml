- name: Keep the failed release's logs, which go with its containers
  ansible.builtin.shell:
    cmd: umask 077 && docker compose --project-name {{ compose_app | quote }} logs --no-color --tail 1000 >failed-release.log 2>&1
    chdir: "{{ compose_folder }}"
  failed_when: false

- name: Bring back the last good files
  ansible.builtin.copy:
    src: "{{ compose_last_good }}/{{ item }}"
    dest: "{{ compose_folder }}/{{ item }}"
    remote_src: true
    mode: preserve
  loop: "{{ compose_files }}"
  diff: false

# An image that has been pruned since is pulled again by its tag.
- name: Point the tags at the last good images
  ansible.builtin.command:
    argv: [docker, tag, "{{ item.value }}", "{{ item.key }}"]
  loop: "{{ compose_good_release.images | dict2items | rejectattr('key', 'search', '@') | list }}"
  loop_control:
    label: "{{ item.key }}"
  failed_when: false

- name: Start the last good release and check it
  ansible.builtin.include_tasks: start.yaml
  vars:
    compose_pull_now: missing
