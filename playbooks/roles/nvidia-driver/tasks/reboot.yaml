- name: Reboot the host
  ansible.builtin.reboot:
    reboot_timeout: "{{ nvidia_reboot_timeout }}"
  when: not kernel_is_proxmox

- name: Reboot the Proxmox node
  ansible.builtin.include_role:
    name: proxmox-node
  when: kernel_is_proxmox

- name: See what the reboot has changed
  ansible.builtin.import_tasks: inspect.yaml
