# Where nested includes look for their files.
- hosts: localhost
  gather_facts: false
  roles: [app]
  tasks:
    - include_tasks: sub/outer.yml
