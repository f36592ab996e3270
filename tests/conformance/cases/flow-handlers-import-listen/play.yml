# A name or a topic on an import among the handlers.
- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: "{{ wanted }}"}
  handlers:
    - name: the import
      import_tasks: more.yml
      listen: topic
