# Explicit gathering, and facts only under ansible_facts.
- hosts: localhost
  tasks:
    - setup: {gather_subset: ['!all', '!min', user]}
    - shell: echo "{{ ansible_user_id is defined }} {{ ansible_facts.user_id is defined }}" >> {{ out }}/{{ inventory_hostname }}
