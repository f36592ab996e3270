# A list of hosts as a second source, and each host's inventory_file.
- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "{{ group_names }} {{ inventory_file | default('-', true) }} {{ ansible_inventory_sources | length }}" >> {{ out }}/{{ inventory_hostname }}
