# With private_role_vars a role's variables stay inside it.
- hosts: localhost
  gather_facts: false
  roles: [app]
  tasks:
    - shell: echo "{{ default | default('-') }} {{ var | default('-') }}" >> {{ out }}/{{ inventory_hostname }}
