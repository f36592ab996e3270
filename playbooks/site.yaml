# The routers are left out: VyOS writes these files from its own configuration.
- name: Give every Debian machine the same base
  hosts: servers:proxmox
  roles:
    - role: common
      tags: [common]
