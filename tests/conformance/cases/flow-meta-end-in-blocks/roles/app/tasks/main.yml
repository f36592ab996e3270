- block:
    - include_tasks: inner.yml
  always:
    - shell: echo "role always" >> {{ out }}/{{ inventory_hostname }}
- shell: echo "rest of role" >> {{ out }}/{{ inventory_hostname }}
