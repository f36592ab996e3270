- name: Set up {{ kind }}
  hosts: localhost
  gather_facts: false
  vars: {kind: web}
  validate_argspec: true
  tasks:
    - copy: {dest: "{{ out }}/first", content: ""}

# Text names a spec, even if it spells a boolean.
- hosts: localhost
  gather_facts: false
  validate_argspec: "no"
  tasks:
    - copy: {dest: "{{ out }}/second", content: ""}
