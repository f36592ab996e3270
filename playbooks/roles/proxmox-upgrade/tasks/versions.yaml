- name: Ask for the versions of Proxmox and Debian
  ansible.builtin.shell: |
    . /etc/os-release
    echo "$VERSION_CODENAME"
    pveversion
  register: pve_versions
  changed_when: false
  check_mode: false
  failed_when: pve_versions.stdout is not search('pve-manager/[0-9]')

- name: Note the versions
  ansible.builtin.set_fact:
    pve_suite: "{{ pve_versions.stdout_lines[0] }}"
    pve_version: "{{ pve_versions.stdout | regex_findall('pve-manager/([0-9.]+)') | first }}"
