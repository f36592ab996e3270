# An included file that cannot be loaded, or is empty.
- hosts: localhost
  gather_facts: false
  tasks:
    - include_tasks: "{{ file }}"
    - shell: echo "after {{ file }}" >> {{ out }}/{{ inventory_hostname }}
