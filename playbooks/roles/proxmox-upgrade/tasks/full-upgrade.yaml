- name: Install the upgrade's scripts
  ansible.builtin.copy:
    src: "{{ item }}.sh"
    dest: /var/lib/proxmox-node/{{ item | basename }}
    mode: "0755"
  loop: [full-upgrade, "{{ role_path }}/../kernel-modules/files/modules"]
  loop_control:
    label: "{{ item | basename }}"

- name: Upgrade every package (the log is {{ pve_upgrade_log }})
  ansible.builtin.command: /var/lib/proxmox-node/full-upgrade {{ pve_upgrade_log }} {{ pve_apt_arguments | default([]) | join(' ') }}
  async: "{{ pve_upgrade_timeout }}"
  poll: "{{ pve_poll_interval | default(10) }}"
