- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - block:
        - include_role: {name: absent_role}
          when: inventory_hostname == 'two'
        - copy: {content: "went on\n", dest: "{{ out }}/{{ inventory_hostname }}"}
      rescue:
        - copy: {content: "rescued\n", dest: "{{ out }}/{{ inventory_hostname }}-rescued"}
