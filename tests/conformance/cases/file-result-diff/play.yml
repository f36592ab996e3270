# The `diff` of a registered result, with and without diff mode.
- hosts: all
  gather_facts: false
  tasks:
    - include_tasks: {file: steps.yml, apply: {diff: true}}
      vars: {top: "{{ out }}/shown"}
    - include_tasks: steps.yml
      vars: {top: "{{ out }}/unshown"}
