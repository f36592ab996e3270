# --start-at-task into a block whose rescue and always still apply.
- hosts: localhost
  gather_facts: false
  tasks:
    - block:
        - name: First
          shell: echo "first" >> {{ out }}/{{ inventory_hostname }}
        - name: Second
          fail:
      rescue:
        - shell: echo "rescue" >> {{ out }}/{{ inventory_hostname }}
      always:
        - shell: echo "always" >> {{ out }}/{{ inventory_hostname }}
