# Handlers inside blocks and imports are notified by their own names.
- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: [in block, imported]}
  handlers:
    - vars: {word: lent}
      block:
        - name: in block
          shell: echo "block {{ word }}" >> {{ out }}/{{ inventory_hostname }}
        - name: not notified
          shell: echo "never" >> {{ out }}/{{ inventory_hostname }}
    - import_tasks: more.yml
