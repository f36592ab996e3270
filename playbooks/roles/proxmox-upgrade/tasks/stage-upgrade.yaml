- name: Answer the boot loader's questions ahead
  ansible.builtin.command:
    cmd: debconf-set-selections
    stdin: "{{ item }}"
  loop: "{{ pve_boot_text | regex_findall('(?m)^debconf: (.+)') }}"

# The new pve-manager brings this file switched on, unless there is one. Without a subscription, each `apt update` would
# then fail. A subscriber's own entry has been rewritten, and goes on working.
- name: Keep the upgrade from adding the enterprise repository
  ansible.builtin.copy:
    content: |
      Types: deb
      URIs: https://enterprise.proxmox.com/debian/pve
      Suites: {{ pve_target_suite }}
      Components: pve-enterprise
      Signed-By: /usr/share/keyrings/proxmox-archive-keyring.gpg
      Enabled: false
    dest: /etc/apt/sources.list.d/pve-enterprise.sources
    force: false
    mode: "0644"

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
