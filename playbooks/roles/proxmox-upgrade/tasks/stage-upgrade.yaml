- name: Answer the boot loader's questions ahead
  ansible.builtin.command:
    cmd: debconf-set-selections
    stdin: "{{ item }}"
  loop: "{{ pve_boot_text | regex_findall('(?m)^debconf: (.+)') }}"

- name: Upgrade to {{ pve_target_suite }}
  ansible.builtin.import_tasks: full-upgrade.yaml
  vars:
    pve_apt_arguments: "{{ pve_package_changes }}"

# Even a node that already runs the new kernel's version needs the build for the new release.
- name: Note that a reboot is owed
  ansible.builtin.copy:
    content: ""
    dest: "{{ pve_reboot_owed_file }}"
    mode: "0644"

- name: End the stage
  ansible.builtin.import_tasks: note-stage.yaml
  vars:
    pve_next_stage: reboot
