- hosts: localhost
  gather_subset: ['!all', '!min', user]
  tasks:
    - {set_fact: {done: true}, changed_when: true, notify: handler}
  handlers:
    - name: handler
      shell: echo "handler" >> {{ out }}/{{ inventory_hostname }}
