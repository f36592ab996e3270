# any_errors_fatal counts an unreachable host.
- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - ping:
    - shell: echo "never" >> {{ out }}/{{ inventory_hostname }}
