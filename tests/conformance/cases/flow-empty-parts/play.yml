# Empty and null parts of plays, blocks and roles.
- hosts: localhost
  gather_facts: false
  vars:
  vars_files:
  roles: [empty]
  pre_tasks:
  handlers:
  tags:
  environment:
  tasks:
    - block:
    - block: []
      always:
        - shell: echo "always" >> {{ out }}/{{ inventory_hostname }}
    - name:
      debug:
      when:
      tags:
      vars:
      notify:
      args:
      loop_control:
