- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - include_tasks: "{{ inventory_hostname }}.yml"
    - copy: {content: "went on\n", dest: "{{ out }}/{{ inventory_hostname }}"}
