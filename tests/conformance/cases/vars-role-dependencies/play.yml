# Which variables a role and its dependency see of each other.
- hosts: localhost
  gather_facts: false
  roles:
    - {role: app, param: given}
  tasks:
    - shell: echo "play {{ default }} {{ var }} {{ only_base }} {{ ansible_role_names | sort }} {{ ansible_dependent_role_names }}" >> {{ out }}/{{ inventory_hostname }}
