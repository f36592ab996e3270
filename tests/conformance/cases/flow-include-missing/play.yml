# A missing include fails the host that reaches it; rescue and ignore_errors with it.
- hosts: all
  gather_facts: false
  tasks:
    - {include_tasks: absent.yml, when: inventory_hostname == 'a'}
    - {include_tasks: absent.yml, when: inventory_hostname == 'b', ignore_errors: true}
    - block:
        - {include_tasks: absent.yml, when: inventory_hostname == 'c'}
        - {include_role: {name: absent}, when: inventory_hostname == 'd'}
      rescue:
        - shell: echo "rescued" >> {{ out }}/{{ inventory_hostname }}
    - shell: echo "after" >> {{ out }}/{{ inventory_hostname }}
