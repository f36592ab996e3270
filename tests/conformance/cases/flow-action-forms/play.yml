# action with a templated name, whole arguments from a template, and args beneath the task's own.
- hosts: localhost
  gather_facts: false
  vars: {module: debug, arguments: {msg: mapped}}
  tasks:
    - {action: "{{ module }} msg=templated", register: r1}
    - {action: {module: "{{ module }}", args: {msg: nested}}, register: r2}
    - {debug: "{{ arguments }}", register: r3}
    - {debug: , args: "{{ arguments }}", register: r4}
    - {debug: msg=own, args: {msg: beneath}, register: r5}
    - {ansible.legacy.debug: {msg: legacy}, register: r6}
    - shell: echo "{{ [r1, r2, r3, r4, r5, r6] | map(attribute='msg') | join('|') }}" >> {{ out }}/{{ inventory_hostname }}
