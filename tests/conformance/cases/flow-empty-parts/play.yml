# Empty and null parts of plays, blocks and roles.
- hosts: localhost
  gather_facts: false
  vars:
  vars_files:
  roles: [empty]
  pre_tasks:
  handlers:
  environment:
  tasks:
    - block: []
    - name:
      debug:
      when:
      vars:
      notify:
      args:
