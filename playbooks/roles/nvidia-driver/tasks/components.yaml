- name: Find apt's sources
  ansible.builtin.include_role:
    name: apt-sources

# The entries are edited in place. A second entry for one archive would have to repeat the first one's options exactly.
- name: Add the components that the driver's packages are in
  ansible.builtin.replace:
    path: "{{ item[0] }}"
    regexp: >-
      ({{ nvidia_stanza if item[0].endswith('.sources') else nvidia_line }}{{ nvidia_lacking }}[^#\n]*?[ \t]main)(?=\s|$)
    replace: \1 {{ item[1] }}
  loop: "{{ apt_source_files | product(['non-free-firmware', 'non-free', 'contrib']) | list }}"
  loop_control:
    label: "{{ item | join(': ') }}"
  register: nvidia_components
  vars:
    nvidia_line: '^deb[ \t][^#\n]*?(?:{{ nvidia_debian_mirror }})'
    nvidia_stanza: '^(?<![^\n]\n)(?=(?:.+\n)*?URIs:.*(?:{{ nvidia_debian_mirror }}))(?:.+\n)*?Components:'
    nvidia_lacking: '(?![^#\n]*[ \t]{{ item[1] }}(?:\s|$))'
