# A role's argument specs are checked before its tasks, and convert nothing.
- hosts: localhost
  gather_facts: false
  roles: [app]
  tasks:
    - include_role: {name: app, rolespec_validate: false}
