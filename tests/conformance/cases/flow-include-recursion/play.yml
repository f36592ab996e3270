# A file that includes itself until a condition ends it.
- hosts: localhost
  gather_facts: false
  tasks:
    - include_tasks: again.yml
    - shell: echo "{{ count }}" >> {{ out }}/{{ inventory_hostname }}
