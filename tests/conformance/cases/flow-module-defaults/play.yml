# Inner defaults replace outer ones for a module; a task's own arguments and omit.
- hosts: localhost
  gather_facts: false
  vars: {shared: {msg: from a variable}}
  module_defaults:
    ansible.builtin.debug: {msg: play, verbosity: 0}
  tasks:
    - {debug: , register: r1}
    - {debug: {msg: own}, register: r2}
    - {debug: {msg: "{{ omit }}"}, register: r3}
    - module_defaults: {debug: {verbosity: 0}}
      block:
        - {debug: , register: r4}
    - {debug: , module_defaults: {debug: "{{ shared }}"}, register: r5}
    - shell: echo "{{ [r1, r2, r3, r4, r5] | map(attribute='msg') | join('|') }}" >> {{ out }}/{{ inventory_hostname }}
