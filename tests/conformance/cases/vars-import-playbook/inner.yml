- hosts: localhost
  gather_facts: false
  vars: {outer: play}
  vars_files: [values.yml]
  tasks:
    - shell: echo "{{ outer }} {{ both }} {{ filed }}" >> {{ out }}/{{ inventory_hostname }}
