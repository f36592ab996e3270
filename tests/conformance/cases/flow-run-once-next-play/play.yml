# After a run_once failure, whether a later play for other hosts runs.
- hosts: a,b
  gather_facts: false
  tasks:
    - {fail: , run_once: true}

- hosts: b,c
  gather_facts: false
  tasks:
    - shell: echo "next play" >> {{ out }}/{{ inventory_hostname }}
