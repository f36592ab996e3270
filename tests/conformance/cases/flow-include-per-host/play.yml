# Hosts that include different files, with different items.
- hosts: all
  gather_facts: false
  tasks:
    - include_tasks: "{{ item }}.yml"
      loop: "{{ ['one', 'two', 'one'] if inventory_hostname == 'a' else ['one'] }}"
      register: included
    - shell: echo "{{ included.results | length }} {{ included.changed }} {{ included.results[0].item }}" >> {{ out }}/{{ inventory_hostname }}
