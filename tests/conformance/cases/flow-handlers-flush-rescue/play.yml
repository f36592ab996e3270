# A handler that fails in a flush inside a block is rescued; what becomes of the handlers after it.
- hosts: localhost
  gather_facts: false
  tasks:
    - block:
        - {debug: {msg: .}, changed_when: true, notify: [breaks, later]}
        - meta: flush_handlers
        - shell: echo "never" >> {{ out }}/{{ inventory_hostname }}
      rescue:
        - shell: echo "rescued" >> {{ out }}/{{ inventory_hostname }}
  handlers:
    - name: breaks
      fail:
    - name: later
      shell: echo "later" >> {{ out }}/{{ inventory_hostname }}
