# Each batch runs its own handlers and its own roles.
- hosts: all
  gather_facts: false
  serial: 1
  tasks:
    - shell: echo task {{ inventory_hostname }} >> {{ out }}/log
      notify: handler
  handlers:
    - name: handler
      shell: echo handler {{ inventory_hostname }} >> {{ out }}/log
