# Tags do not filter handlers, but do filter meta tasks.
- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: [plain, including], tags: chosen}
    - meta: flush_handlers
    - shell: echo "before the handlers" >> {{ out }}/{{ inventory_hostname }}
      tags: chosen
  handlers:
    - name: plain
      shell: echo "handler" >> {{ out }}/{{ inventory_hostname }}
      tags: never
    - name: including
      include_tasks: more.yml
