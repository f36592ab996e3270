# Cached facts spare a smart run the gathering, until the cache is flushed.
- hosts: localhost
  gather_subset: ['!all', '!min', user]
  tasks:
    - shell: echo "{{ run }} {{ remembered | default('-') }} {{ ansible_facts.user_id is defined }}" >> {{ out }}/{{ inventory_hostname }}
    - set_fact: {remembered: "{{ run }}", cacheable: true}
