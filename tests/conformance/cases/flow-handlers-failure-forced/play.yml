# With forced handlers, whether those after a failing handler run; a missing one is only a warning.
- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: , changed_when: true, notify: [breaks, later, absent]}
  post_tasks:
    - shell: echo "post" >> {{ out }}/{{ inventory_hostname }}
  handlers:
    - name: breaks
      fail:
    - name: later
      shell: echo "later" >> {{ out }}/{{ inventory_hostname }}
