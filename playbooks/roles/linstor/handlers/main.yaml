- name: Load LINSTOR's plugin into Proxmox
  ansible.builtin.command: systemctl try-reload-or-restart pvedaemon pveproxy pvestatd
  when: kernel_is_proxmox and not ansible_check_mode
