# A play checks its variables against the spec beside the playbook.
- name: Checked
  hosts: localhost
  gather_facts: false
  validate_argspec: true
  tasks:
    - shell: echo "{{ port }}" >> {{ out }}/{{ inventory_hostname }}
