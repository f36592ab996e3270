# Sets apt_source_files: every file from which apt takes repositories, in either format.
- name: Find the files with apt's sources
  ansible.builtin.shell: |
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
        [ ! -f "$file" ] || echo "$file"
    done
  register: apt_source_listing
  changed_when: false
  check_mode: false

- name: Note the files with apt's sources
  ansible.builtin.set_fact:
    apt_source_files: "{{ apt_source_listing.stdout_lines }}"
