# set_fact's names, types and cacheable.
- hosts: localhost
  gather_facts: false
  vars: {key: dynamic}
  tasks:
    - set_fact: {"{{ key }}_name": 1, text: "yes", flag: "{{ 'true' }}", nothing: null}
    - set_fact: {cached: 1, cacheable: true}
    - {set_fact: {bad-name: 1}, ignore_errors: true}
    - {set_fact: {}, ignore_errors: true}
    - {set_fact: {first: 1, second: "{{ first }}"}, ignore_errors: true}
    - set_fact: {inventory_hostname_short: forced, ansible_facts: {own: 1}}
    - shell: echo "{{ dynamic_name }} {{ [text, flag, nothing] }} {{ ansible_facts }} {{ inventory_hostname_short }}" >> {{ out }}/{{ inventory_hostname }}
