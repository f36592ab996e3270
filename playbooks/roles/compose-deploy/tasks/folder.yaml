- name: Look for a deployment that was made without this role
  ansible.builtin.shell: "cd {{ compose_folder | quote }} && [ -e docker-compose.yml ] && [ ! -e .last-good ]"
  register: compose_foreign
  changed_when: false
  check_mode: false
  failed_when: false

- name: Make the application's folders
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: directory
    mode: "{{ item.mode }}"
  loop:
    - {path: "{{ compose_folder }}", mode: "0750"}
    - {path: "{{ compose_last_good }}", mode: "0700"}
  loop_control:
    label: "{{ item.path }}"

- name: Keep that deployment, as the one to go back to
  when: compose_foreign.rc == 0 and not ansible_check_mode
  block:
    - name: Give it a .env if it has none
      ansible.builtin.copy:
        content: ""
        dest: "{{ compose_folder }}/.env"
        force: false
        mode: "0600"

    - name: Copy it
      ansible.builtin.include_tasks: keep.yaml
      vars:
        compose_kept_tag: ""

- name: Read what the last good release was
  ansible.builtin.shell: "! cd {{ compose_last_good | quote }} 2>/dev/null || [ ! -e release.json ] || cat release.json"
  register: compose_good_file
  changed_when: false
  check_mode: false
