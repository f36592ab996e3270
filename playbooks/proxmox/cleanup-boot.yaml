- name: Purge old Proxmox kernels
  hosts: "{{ target }}"
  become: true
  gather_facts: false
  roles:
    - proxmox-cleanup-boot
