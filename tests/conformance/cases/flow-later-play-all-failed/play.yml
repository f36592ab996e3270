# A play whose hosts all failed earlier is passed over, and the next one runs.
- hosts: all
  gather_facts: false
  tasks:
    - {fail: , when: inventory_hostname == 'bad'}

- hosts: bad
  gather_facts: false
  tasks:
    - shell: echo "never" >> {{ out }}/{{ inventory_hostname }}

- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "last" >> {{ out }}/{{ inventory_hostname }}
