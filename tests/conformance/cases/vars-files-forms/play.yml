# vars_files by host, from facts that come later, as alternatives, and under vars/.
- hosts: all
  gather_facts: false
  vars_files:
    - ["{{ inventory_hostname }}.yml", fallback.yml]
    - "{{ later }}.yml"
  tasks:
    - shell: echo "{{ word }} {{ extra | default('-') }}" >> {{ out }}/{{ inventory_hostname }}
    - set_fact: {later: more}
    - shell: echo "{{ extra }}" >> {{ out }}/{{ inventory_hostname }}
