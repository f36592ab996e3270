# A vars_files entry that does not exist.
- hosts: localhost
  gather_facts: false
  vars_files: [absent.yml]
  tasks:
    - shell: echo "ran" >> {{ out }}/{{ inventory_hostname }}
