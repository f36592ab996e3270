# end_host and end_play skip always sections; end_role inside an include.
- hosts: all
  gather_facts: false
  tasks:
    - include_role: {name: app}
    - block:
        - {meta: end_host, when: inventory_hostname == 'a'}
        - meta: end_play
      always:
        - shell: echo "always" >> {{ out }}/{{ inventory_hostname }}
