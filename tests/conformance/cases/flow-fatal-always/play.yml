# any_errors_fatal with an always section, and on a single task.
- hosts: all
  gather_facts: false
  tasks:
    - block:
        - {fail: , when: inventory_hostname == 'bad', any_errors_fatal: true}
        - shell: echo "never" >> {{ out }}/{{ inventory_hostname }}
      always:
        - shell: echo "always" >> {{ out }}/{{ inventory_hostname }}
    - shell: echo "never after" >> {{ out }}/{{ inventory_hostname }}
