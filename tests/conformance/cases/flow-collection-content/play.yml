# Roles and playbooks inside a collection, by full name and through the collections keyword.
- import_playbook: acme.tools.greet

- hosts: localhost
  gather_facts: false
  collections: [acme.tools]
  roles: [app]
  tasks:
    - include_role: {name: acme.tools.base}
    - {debug: {msg: .}, changed_when: true, notify: "acme.tools.app : done"}
