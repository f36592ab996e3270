# Of handlers with one name, in roles and in the play, which runs; and the role-qualified name.
- hosts: localhost
  gather_facts: false
  roles: [one, two]
  tasks:
    - {debug: {msg: .}, changed_when: true, notify: [shared, twice, topic]}
    - meta: flush_handlers
    - {debug: {msg: .}, changed_when: true, notify: ["one : shared", only roles]}
  handlers:
    - name: shared
      shell: echo "play shared" >> {{ out }}/{{ inventory_hostname }}
    - name: twice
      shell: echo "twice a" >> {{ out }}/{{ inventory_hostname }}
    - name: twice
      shell: echo "twice b" >> {{ out }}/{{ inventory_hostname }}
