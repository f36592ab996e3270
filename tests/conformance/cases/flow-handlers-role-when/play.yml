# Whether a role's handlers inherit its entry's condition, variables and parameters.
- hosts: localhost
  gather_facts: false
  roles:
    - {role: app, size: 3, vars: {colour: red}, when: done is not defined}
  tasks:
    - set_fact: {done: true}
    - {debug: {msg: .}, changed_when: true, notify: of role}
