# Writes the node's files, and sets cluster_must_restart. cluster_own_files are more that the node reads when it starts.
- name: Make the folders of the node's files
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
  loop: "{{ cluster_node_files | map(attribute='path') | map('dirname') | unique | list }}"

# The loop is over numbers, so that no content is printed as an item.
- name: Write the node's files
  ansible.builtin.copy:
    dest: "{{ cluster_file.path }}"
    content: "{{ cluster_file.content | default(omit) }}"
    src: "{{ [cluster_files, cluster_file.src] | path_join if cluster_file.src is defined else omit }}"
    mode: "{{ cluster_file.mode | default('0600') }}"
  loop: "{{ range(cluster_node_files | length) | list }}"
  loop_control:
    label: "{{ cluster_file.path }}"
  vars:
    cluster_file: "{{ cluster_node_files[item] }}"
  when: cluster_file.line is not defined
  diff: false
  register: cluster_written

- name: Set lines in the node's files
  ansible.builtin.lineinfile:
    path: "{{ item.path }}"
    line: "{{ item.line }}"
    regexp: "{{ item.regexp | default(omit) }}"
    create: true
  loop: "{{ cluster_node_files | selectattr('line', 'defined') | list }}"
  loop_control:
    label: "{{ item.path }}"
  register: cluster_edited

- name: See when they were written
  ansible.builtin.stat:
    path: "{{ item }}"
    follow: true
    get_checksum: false
  loop: "{{ [cluster_state ~ '/started'] + cluster_own_files + cluster_node_files | map(attribute='path') | list }}"
  register: cluster_times

- name: Decide on a restart
  ansible.builtin.set_fact:
    cluster_must_restart: >-
      {{ cluster_written is changed or cluster_edited is changed or cluster_own_files_changed | default(false)
         or cluster_stats[0].exists and cluster_stats[1:] | selectattr('exists') | selectattr('mtime', 'gt', cluster_stats[0].mtime) | list | length > 0 }}
  vars:
    cluster_stats: "{{ cluster_times.results | map(attribute='stat') | list }}"
