# site.yaml imports this. Each router needs the connection variables of the group `routers` in inventory/hosts.yaml.
- name: Configure the routers
  hosts: routers
  gather_facts: false
  # A mistake then costs one site its router, and not all of them.
  serial: 1
  roles:
    - role: vyos-router
      tags: [routers]
