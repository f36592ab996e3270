# A run_once failure inside a block, and run_once with a loop and with includes.
- hosts: all
  gather_facts: false
  tasks:
    - block:
        - {fail: , run_once: true}
      rescue:
        - shell: echo "rescue {{ ansible_failed_result is defined }}" >> {{ out }}/{{ inventory_hostname }}
    - {include_tasks: more.yml, run_once: true}
    - {include_vars: values.yml, run_once: true}
    - shell: echo "{{ loaded | default('-') }}" >> {{ out }}/{{ inventory_hostname }}
