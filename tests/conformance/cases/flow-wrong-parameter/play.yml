# A wrong or missing parameter fails its task when it is reached.
- hosts: localhost
  gather_facts: false
  tasks:
    - shell: echo "before" >> {{ out }}/{{ inventory_hostname }}
    - {file: {path: x, stat: absent}, when: false}
    - {file: {path: x, state: gone}, ignore_errors: true}
    - {community.general.zpool: {name: x}, when: false}
    - {win_ping: , when: false}
    - file: {path: x, stat: absent}
