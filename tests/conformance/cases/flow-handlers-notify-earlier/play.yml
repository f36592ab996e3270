# A handler that notifies one defined before it, and one that notifies itself.
- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: second}
  post_tasks:
    - shell: echo "post" >> {{ out }}/{{ inventory_hostname }}
  handlers:
    - name: first
      shell: echo "first" >> {{ out }}/{{ inventory_hostname }}
    - name: second
      shell: echo "second" >> {{ out }}/{{ inventory_hostname }}
      notify: first
