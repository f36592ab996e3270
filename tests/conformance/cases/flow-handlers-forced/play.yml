# force_handlers runs what a failed host had notified, and the host stays failed.
- hosts: all
  gather_facts: false
  force_handlers: true
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: handler}
    - fail:
      when: inventory_hostname == 'bad'
  post_tasks:
    - shell: echo "post" >> {{ out }}/{{ inventory_hostname }}
      notify: handler
  handlers:
    - name: handler
      shell: echo "handler" >> {{ out }}/{{ inventory_hostname }}
