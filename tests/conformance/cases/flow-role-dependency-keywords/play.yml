# A dependency inherits its parent's tags and environment, and has a condition of its own.
- hosts: localhost
  gather_facts: false
  roles:
    - {role: app, tags: outer, environment: {MARK: outer}}
