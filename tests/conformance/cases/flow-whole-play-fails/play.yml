# When every host of a play fails, later plays for other hosts do not run.
- hosts: a
  gather_facts: false
  tasks: [fail: ]

- hosts: b
  gather_facts: false
  tasks:
    - shell: echo "never" >> {{ out }}/{{ inventory_hostname }}
