# clear_host_errors brings a failed host back for later plays.
- hosts: all
  gather_facts: false
  tasks:
    - {fail: , when: inventory_hostname == 'bad'}
    - meta: clear_host_errors
    - shell: echo "same play" >> {{ out }}/{{ inventory_hostname }}

- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "next play" >> {{ out }}/{{ inventory_hostname }}
