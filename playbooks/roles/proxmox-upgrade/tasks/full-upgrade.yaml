- name: Install the upgrade script
  ansible.builtin.copy:
    src: full-upgrade.sh
    dest: /var/lib/proxmox-node/full-upgrade
    mode: "0755"

- name: Upgrade every package (the log is {{ pve_upgrade_log }})
  ansible.builtin.command: /var/lib/proxmox-node/full-upgrade {{ pve_upgrade_log }}
  async: "{{ pve_upgrade_timeout }}"
  poll: "{{ pve_poll_interval | default(10) }}"
